// Keeps the `[data-refresh]` regions of a page current. A region is replaced only when the server's
// HTML for it changes, so that a selection or the focus survives.
import { fetchLazyContent } from "./requests.js";

const INTERVAL_MILLIS = 2000;
const TIMEOUT_MILLIS = 30000;

export function startRefreshing() {
  const htmlById = new Map([...document.querySelectorAll("[data-refresh]")].map(region => [region.id, region.innerHTML]));
  if (htmlById.size === 0) return;
  const refresh = async () => {
    if (!document.hidden) await refreshRegions(htmlById);
    setTimeout(refresh, INTERVAL_MILLIS);
  };
  setTimeout(refresh, INTERVAL_MILLIS);
}

async function refreshRegions(htmlById) {
  const notice = document.getElementById("offline");
  try {
    const page = await fetchPage();
    for (const [id, html] of htmlById) {
      const currentHtml = page.getElementById(id)?.innerHTML ?? html;
      if (currentHtml !== html && replaceRegion(document.getElementById(id), currentHtml)) htmlById.set(id, currentHtml);
    }
    notice.hidden = true;
  } catch (error) {
    notice.textContent = `This page is not being updated. ${error.message}`;
    notice.hidden = false;
  }
}

async function fetchPage() {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), TIMEOUT_MILLIS);
  let response;
  try {
    response = await fetch(location.href, { headers: { "HX-Request": "true" }, signal: controller.signal });
  } catch {
    throw new Error("The server cannot be reached.");
  } finally {
    clearTimeout(timer);
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) throw new Error(page.querySelector(".message")?.textContent ?? `The server answered with status ${response.status}.`);
  return page;
}

/** Returns false, and changes nothing, while the user has a dialog open or a request pending in `region`. */
function replaceRegion(region, html) {
  if (region.querySelector("dialog[open], button.htmx-request")) return false;
  const focusedId = region.contains(document.activeElement) && document.activeElement.id;
  region.innerHTML = html;
  htmx.process(region);
  fetchLazyContent(region);
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  return true;
}
