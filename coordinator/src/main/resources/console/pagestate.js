// Stores the open groups and the fields of `[data-keep]` forms in the page's history entry, so
// that Back and a reload restore them.
import { readFields, selectChanges, writeFields } from "./fields.js";

export function restorePageState() {
  const groups = [...document.querySelectorAll("details:not(.menu)")];
  const fields = document.querySelectorAll("[data-keep] [name]:not([type=hidden])");
  const initialValues = readFields(fields);
  const { openIndexes = [], values = {} } = history.state ?? {};
  openIndexes.forEach(index => groups[index]?.setAttribute("open", ""));
  writeFields(fields, values);

  const saveState = () => {
    const state = {
      openIndexes: groups.flatMap((group, index) => (group.open ? [index] : [])),
      values: selectChanges(readFields(fields), initialValues),
    };
    // Browsers limit the rate of replaceState.
    if (JSON.stringify(state) !== JSON.stringify(history.state)) history.replaceState(state, "");
  };
  ["toggle", "change", "submit", "htmx:beforeRequest"].forEach(type => document.addEventListener(type, saveState, true));
}
