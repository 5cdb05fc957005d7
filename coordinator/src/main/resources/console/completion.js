// Completes field names and values in a job file from its JSON Schema.

// Quoted scalars, comments, flow punctuation, a list item's dash, a key's colon, and plain words.
const TOKEN = /"(?:[^"\\]|\\.)*"|'[^']*'|(?:^|\s)#.*|[{}[\],]|[-:](?=\s|$)|(?:[^\s{}[\],:]|:(?=\S))+/g;

/**
 * Parses the text before the cursor, which need not be valid YAML. Returns the keys from the root to
 * the cursor, and whether a value follows. Lists add nothing to the path.
 */
function findContext(lines) {
  const blocks = [];
  const flows = [];
  let key = null;
  lines.forEach((line, lineIndex) => {
    let word = null;
    let isLineStart = flows.length === 0;
    const closeBlocks = column => {
      while (blocks.length > 0 && blocks[blocks.length - 1].column >= column) blocks.pop();
      isLineStart = false;
    };
    if (isLineStart) key = null;
    for (const { 0: token, index } of line.matchAll(TOKEN)) {
      if (/^\s?#/.test(token) || (isLineStart && token === "-")) continue;
      if (isLineStart) closeBlocks(index);
      if (token === ":" && key === null && word) {
        key = word.text;
        if (flows.length === 0) blocks.push({ key, column: word.column });
      } else if (token === "{" || token === "[") {
        flows.push({ key: flows.length > 0 ? key : null, outerKey: key, isList: token === "[" });
        key = null;
      } else if ((token === "}" || token === "]") && flows.length > 0) {
        key = flows.pop().outerKey;
      } else if (token === "," && flows.length > 0) {
        key = null;
      } else {
        word = { text: token.replace(/^["']|["']$/g, ""), column: index };
      }
    }
    if (isLineStart && lineIndex === lines.length - 1) closeBlocks(line.length);
  });
  const path = [...blocks.map(block => block.key), ...flows.map(flow => flow.key), flows.length > 0 ? key : null];
  return { path: path.filter(name => name !== null), isValue: key !== null || Boolean(flows[flows.length - 1]?.isList) };
}

/** Returns `schema` and every schema that it refers to, combines, or has as list items. */
function expandSchema(schema, root) {
  if (typeof schema !== "object") return [];
  const reference = schema.$ref?.split("/").slice(1).reduce((parent, name) => parent[name], root);
  const parts = [reference, schema.items, ...(schema.allOf ?? []), ...(schema.anyOf ?? []), ...(schema.oneOf ?? [])];
  return [schema, ...parts.flatMap(part => expandSchema(part, root))];
}

function findSchemas(root, path) {
  return path.reduce(
    (schemas, name) => schemas.flatMap(schema => expandSchema(schema.properties?.[name] ?? schema.additionalProperties, root)),
    [root]);
}

function listFields(root, path) {
  return findSchemas(root, path)
    .flatMap(schema => Object.entries(schema.properties ?? {}))
    // A server refuses a job that defines connections.
    .filter(([name]) => path.length > 0 || name !== "connections")
    .map(([name, schema]) => ({ name, text: `${name}: `, description: expandSchema(schema, root).find(part => part.description)?.description }));
}

function listValues(root, path, connections) {
  const values = path[path.length - 1] === "connection"
    ? connections
    : findSchemas(root, path).flatMap(schema => schema.enum ?? (schema.type === "boolean" ? ["true", "false"] : []));
  return values.map(value => ({ name: String(value), text: String(value) }));
}

function renderItem(element, _, { name, description }) {
  element.append(name, Object.assign(document.createElement("small"), { textContent: description ?? "" }));
}

/** Returns a hint function for CodeMirror. `connections` are the names that the server has. */
export function createCompleter(connections) {
  let root = null;
  return async editor => {
    root ??= await (await fetch("/console/assets/job.schema.json")).json();
    const cursor = editor.getCursor();
    const line = editor.getLine(cursor.line);
    const prefix = /\w*$/.exec(line.slice(0, cursor.ch))[0];
    const from = { line: cursor.line, ch: cursor.ch - prefix.length };
    const before = editor.getRange({ line: 0, ch: 0 }, from).split("\n");
    if (/(^|\s)#/.test(before[cursor.line])) return null;
    const { path, isValue } = findContext(before);
    const hasColon = !isValue && /^\w*\s*:/.test(line.slice(cursor.ch));
    const list = (isValue ? listValues(root, path, connections) : listFields(root, path))
      .filter((item, index, items) => items.findIndex(other => other.name === item.name) === index)
      .map(item => ({ ...item, text: hasColon ? item.name : item.text, render: renderItem }))
      .filter(item => item.name.startsWith(prefix) && item.text !== prefix);
    const rest = /^\w*/.exec(line.slice(cursor.ch))[0];
    return { list, from, to: { line: cursor.line, ch: cursor.ch + rest.length } };
  };
}
