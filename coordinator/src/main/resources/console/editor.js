import { createCompleter } from "./completion.js";
import { deleteDraft, loadDraft, saveDraft } from "./drafts.js";
import { readFields, selectChanges, writeFields } from "./fields.js";

// A `connections` block or a URL with a password, which must not reach the browser's disk.
const SECRET = /\bconnections["']?\s*:|:\/\/[^\s/]*:[^\s/]*@/;

const form = document.getElementById("editor");
const source = document.getElementById("source");
const answer = document.getElementById("answer");
const fields = form.querySelectorAll("[name]");
const initialValues = readFields(fields);
let isClosed = false;
// The JSON of the draft that this tab last restored or stored.
let ownDraftJson = "null";
let isEditedSinceRequest = false;
let clearErrorMark = () => {};

function hasChanges() {
  return Object.keys(selectChanges(readFields(fields), initialValues)).some(name => name !== "revision");
}

/** Whether another tab has stored a draft under the same URL, which this one must not replace. */
function hasForeignDraft() {
  const draft = loadDraft(location.search);
  return draft !== null && JSON.stringify(draft) !== ownDraftJson;
}

/** Returns false if there are changes that the browser does not keep. */
function storeDraft() {
  if (isClosed) return true;
  if (hasForeignDraft()) return !hasChanges();
  if (!hasChanges()) {
    deleteDraft(location.search);
    return true;
  }
  const title = /^name:\s*(\S.*)/m.exec(source.value)?.[1] ?? (form.elements.original.value || "a new job");
  if (SECRET.test(source.value) || !saveDraft(location.search, title, readFields(fields))) return false;
  ownDraftJson = JSON.stringify(loadDraft(location.search));
  return true;
}

function closeDraft() {
  isClosed = true;
  if (!hasForeignDraft()) deleteDraft(location.search);
}

// The draft has the revision that it started from, so a save that it missed is still a conflict.
function restoreDraft() {
  const draft = loadDraft(location.search);
  if (!draft) return;
  ownDraftJson = JSON.stringify(draft);
  writeFields(fields, draft.values);
  if (!hasChanges()) writeFields(fields, initialValues);
  document.getElementById("restored").hidden = !hasChanges();
  if (form.elements.more.value) form.elements.more.closest("details").open = true;
}

function onEdit() {
  isEditedSinceRequest = true;
  storeDraft();
  invalidateCheck();
}

function invalidateCheck() {
  const verdict = document.getElementById("checked");
  if (!verdict) return;
  verdict.className = "verdict info";
  verdict.textContent = "The job has been edited since it was checked.";
  document.getElementById("checked-panels")?.remove();
}

function createEditor() {
  let isTabReleased = false;
  const editor = CodeMirror.fromTextArea(source, {
    mode: "yaml",
    lineNumbers: true,
    indentUnit: 2,
    screenReaderLabel: "Job file",
    hintOptions: { hint: createCompleter(source.dataset.connections.split(" ").filter(Boolean)), completeSingle: false },
    extraKeys: { "Ctrl-Space": "autocomplete", Tab: "indentMore", "Shift-Tab": "indentLess" },
  });
  // Tab indents, so Escape must release it for the user to leave by keyboard.
  editor.on("keydown", (_, event) => {
    if (event.key === "Tab") event.codemirrorIgnore = isTabReleased;
    else if (event.key !== "Shift") isTabReleased = event.key === "Escape";
  });
  editor.on("focus", () => (isTabReleased = false));
  editor.on("inputRead", (_, change) => {
    if (change.origin === "+input" && /\w$/.test(change.text[0]) && !editor.state.completionActive) editor.showHint();
  });
  editor.on("changes", () => {
    editor.save();
    clearErrorMark();
    onEdit();
  });
  return editor;
}

/** Marks the line of the error `problem`, and puts the cursor on it without selecting anything. */
function markErrorLine(editor, problem) {
  const index = Math.min(Number(problem.dataset.line), editor.lineCount()) - 1;
  const line = editor.addLineClass(index, "wrap", "error-line");
  const note = Object.assign(document.createElement("div"), { className: "error-note bad", textContent: problem.querySelector(".message").textContent });
  const widget = editor.addLineWidget(index, note, { noHScroll: true });
  clearErrorMark = () => {
    editor.removeLineClass(line, "wrap", "error-line");
    widget.clear();
    clearErrorMark = () => {};
  };
  problem.dataset.marked = "";
  editor.focus();
  editor.setCursor(index, Math.max(0, line.text.search(/\S/)));
  editor.scrollIntoView(null, editor.getScrollInfo().clientHeight / 3);
}

restoreDraft();
const editor = createEditor();

form.addEventListener("input", ({ target }) => target.name && onEdit());

window.addEventListener("beforeunload", event => {
  if (storeDraft()) return;
  event.preventDefault();
  event.returnValue = "The job has unsaved changes.";
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-discard]")) return;
  closeDraft();
  location.reload();
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  // A save and a sign-out both redirect. Sign-out has asked about the stored drafts, and about no other text.
  // A save lacks what was typed while it was pending.
  const hasUnsavedText = detail.elt.id === "sign-out" ? SECRET.test(source.value) : isEditedSinceRequest;
  if (detail.xhr.getResponseHeader("HX-Redirect") && !hasUnsavedText) closeDraft();
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.target === answer) isEditedSinceRequest = false;
});

// Only a check or a save moves the focus. A preview or a timeline has its own target.
answer.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== answer) return;
  clearErrorMark();
  const problem = answer.querySelector("[data-line]:not([data-line='0'])");
  if (isEditedSinceRequest) invalidateCheck();
  else if (problem) markErrorLine(editor, problem);
});
