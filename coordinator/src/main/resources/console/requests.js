// What happens around each request that htmx sends: busy states, errors, and content that loads on demand.

/** Requests each `.lazy` element in `root` that is visible, and has neither loaded nor started to. */
export function fetchLazyContent(root) {
  for (const element of root.querySelectorAll(".lazy:not([data-requested])")) {
    if (!element.closest("details:not([open])")) fetchElement(element);
  }
}

export function fetchElement(element) {
  element.dataset.requested = "";
  // Unlike that of htmx.trigger, this event does not bubble to a lazy ancestor.
  element.dispatchEvent(new CustomEvent("fetch", { detail: {} }));
}

function showError(target, message) {
  const alert = Object.assign(document.createElement("p"), { className: "verdict bad", textContent: message });
  alert.setAttribute("role", "alert");
  target.replaceChildren(alert);
}

function offerRetry(element) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Retry" });
  button.addEventListener("click", () => fetchElement(element));
  element.append(button);
  delete element.dataset.requested;
}

function isUserAction({ requestConfig, target }) {
  return requestConfig.verb === "post" && !target.matches(".lazy");
}

document.addEventListener("htmx:beforeRequest", event => {
  const { detail } = event;
  if (event.defaultPrevented) return;
  if (detail.requestConfig.verb === "post" || detail.elt.matches("button")) detail.target.setAttribute("aria-busy", "true");
  if (detail.elt.matches(".node")) {
    document.querySelectorAll(".node").forEach(node => node.setAttribute("aria-pressed", node === detail.elt));
  }
});

// An error response is a fragment of HTML, which htmx would otherwise drop.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status < 400) return;
  if ((detail.xhr.getResponseHeader("Content-Type") || "").startsWith("text/html")) {
    detail.shouldSwap = true;
  } else {
    showError(detail.target, `The server answered with status ${detail.xhr.status}. Try again; if it persists, see the coordinator's log.`);
  }
});

document.addEventListener("htmx:sendError", ({ detail }) => {
  showError(detail.target, "The server cannot be reached. Check that it is running, and try again.");
  if (detail.target.matches(".lazy")) offerRetry(detail.target);
});

document.addEventListener("htmx:responseError", ({ detail }) => {
  if (detail.target.matches(".lazy")) offerRetry(detail.target);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  detail.target.removeAttribute("aria-busy");
  // The editor scrolls to the line of an error itself.
  const isHandled = detail.target.querySelector("[data-marked]");
  if (isUserAction(detail) && detail.xhr.status >= 200 && !isHandled) detail.target.scrollIntoView({ block: "nearest" });
});

document.addEventListener("htmx:afterSettle", ({ target }) => fetchLazyContent(target));

document.addEventListener("toggle", ({ target }) => target.open && fetchLazyContent(target), true);
