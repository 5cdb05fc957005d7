// Reads and writes the values of a form's fields, for a draft or a history entry.

function isToggle(field) {
  return field.type === "checkbox" || field.type === "radio";
}

function getFieldKey(field) {
  return field.type === "radio" ? `${field.name}=${field.value}` : field.name;
}

/** Returns an object with a value for each of `fields`: a string, or a boolean for a checkbox or radio button. */
export function readFields(fields) {
  return Object.fromEntries([...fields].map(field => [getFieldKey(field), isToggle(field) ? field.checked : field.value]));
}

export function writeFields(fields, values) {
  for (const field of fields) {
    const value = values[getFieldKey(field)];
    if (value !== undefined) field[isToggle(field) ? "checked" : "value"] = value;
  }
}

/** The entries of `values` that differ from `initialValues`. */
export function selectChanges(values, initialValues) {
  return Object.fromEntries(Object.entries(values).filter(([key, value]) => value !== initialValues[key]));
}
