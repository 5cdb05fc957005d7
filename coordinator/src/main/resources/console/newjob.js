import { fetchElement } from "./requests.js";

const form = document.getElementById("new-job");

function updateTableFields() {
  const isSuite = form.elements.kind.value === "suite";
  for (const label of form.querySelectorAll(".table-field")) {
    label.hidden = isSuite;
    label.control.disabled = isSuite;
  }
}

function suggestTargetTable() {
  const { kind, source_table: source, target_table: target } = form.elements;
  const suggestion = source.value && source.value + (kind.value === "load" ? "_history" : "");
  if (target.value === (target.dataset.suggestion ?? "")) target.value = target.dataset.suggestion = suggestion;
}

if (form) {
  form.addEventListener("change", ({ target }) => {
    const side = /^(source|target)-(connection|schema)$/.exec(target.id)?.[1];
    if (side) fetchElement(document.getElementById(`${side}-choices`));
    updateTableFields();
    if (target.name !== "target_table") suggestTargetTable();
  });
  updateTableFields();
  suggestTargetTable();
}
