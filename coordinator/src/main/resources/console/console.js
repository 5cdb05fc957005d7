import { clearDrafts, listDrafts } from "./drafts.js";
import { restorePageState } from "./pagestate.js";
import { startRefreshing } from "./refresh.js";
import { fetchLazyContent } from "./requests.js";

function markCurrentSection() {
  for (const link of document.querySelectorAll("header [data-section]")) {
    if (new RegExp(link.dataset.section).test(location.pathname)) link.setAttribute("aria-current", "page");
  }
}

function showDraftLinks() {
  const notice = document.getElementById("drafts");
  for (const draft of notice ? listDrafts() : []) {
    const link = Object.assign(document.createElement("a"), { href: `/console/editor${draft.query}`, textContent: draft.title });
    notice.append(" ", link);
    notice.hidden = false;
  }
}

// A redirect through the identity provider drops the fragment of a link to filtered rows.
function scrollToFilteredRows() {
  const isFiltered = [...new URLSearchParams(location.search).keys()].some(name => name !== "table");
  const isNavigation = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isFiltered && isNavigation && !location.hash) document.getElementById("rows")?.scrollIntoView();
}

function closeMenus(clicked) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(clicked)) menu.open = false;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.dialog) document.getElementById(target.dataset.dialog).showModal();
  if (target.matches("[data-close]")) target.closest("dialog").close();
  if (target.isConnected) closeMenus(target);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.activeElement.closest(".menu")?.querySelector("summary").focus();
  closeMenus(null);
});

// The next user of this browser must not find the drafts.
document.getElementById("sign-out")?.addEventListener("htmx:beforeRequest", event => {
  if (listDrafts().length === 0 || confirm("Sign out, and discard the unsaved drafts in this browser?")) clearDrafts();
  else event.preventDefault();
});

// A page from the back-forward cache has old results, and the id of a run that it has already started.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

markCurrentSection();
showDraftLinks();
restorePageState();
startRefreshing();
fetchLazyContent(document.body);
scrollToFilteredRows();
