// Every tap answers at once, and says so if the connection is slow or lost.

const SLOW = 3_000;
const GIVE_UP = 30_000;
const PROBE = "/healthz";
const PROBE_TIME = 8_000;
const PAGE_CHANGED = "The connection is back, and this page has changed. Nothing was sent yet.";
const NO_CONNECTION = "There is no connection, so nothing was sent. Try again in a moment.";
const byId = (id) => document.getElementById(id);
const underWay = new Set();
let slowTimer, isVouchedFor;

function begin(task, control) {
  underWay.add(task);
  control?.classList.add("pressed");
  document.documentElement.classList.add("busy");
  slowTimer ??= setTimeout(() => (byId("slow").hidden = false), SLOW);
}

function end(task) {
  if (!underWay.delete(task) || underWay.size) return;
  clearTimeout(slowTimer);
  slowTimer = undefined;
  byId("slow").hidden = true;
  document.documentElement.classList.remove("busy");
  for (const control of document.querySelectorAll(".pressed")) control.classList.remove("pressed");
}

// Nothing tells a page that its leaving was cancelled.
function leave(control) {
  begin(location, control);
  setTimeout(() => end(location), GIVE_UP);
}

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  const { type, submitter, target } = requestConfig.triggeringEvent ?? {};
  if (type !== "submit" && type !== "click") return;
  begin(xhr, submitter ?? target);
  xhr.addEventListener("loadend", () => end(xhr));
});

addEventListener("htmx:beforeOnLoad", ({ detail: { xhr }, defaultPrevented }) => {
  if (underWay.has(xhr) && xhr.getResponseHeader("HX-Redirect") && !defaultPrevented) leave();
});

// The link or button by which this event leaves the page, if it does.
function wayOut({ type, target, submitter, ctrlKey, metaKey, shiftKey, altKey }) {
  if (type === "submit")
    return target.matches("[hx-post], [method=dialog]") ? null : (submitter ?? target);
  const link = target.closest("a[href]:not([download], [data-long], [data-tally], [hx-get])");
  if (!link || ctrlKey || metaKey || shiftKey || altKey || link.origin !== location.origin) return;
  const isOnThisPage = link.hash && link.href.split("#")[0] === location.href.split("#")[0];
  return isOnThisPage ? null : link;
}

// A browser's own error page would take the place of this one, and of what was typed on it.
// Only the live stream may be down, so the server is asked.
async function goOnlyIfReachable(event) {
  // A message that was already on its way can take the notice down.
  const isInDoubt = !byId("offline").hidden || !navigator.onLine;
  const control = !isVouchedFor && isInDoubt && wayOut(event);
  if (!control) return;
  event.preventDefault();
  event.stopPropagation();
  if (underWay.has(PROBE)) return;
  begin(PROBE, control);
  const options = { cache: "no-store", signal: AbortSignal.timeout?.(PROBE_TIME) };
  const answer = await fetch(PROBE, options).catch(() => null);
  end(PROBE);
  // Coming back online refreshes the page, which may have replaced what was pressed.
  if (!answer?.ok || !control.isConnected) {
    const textContent = answer?.ok ? PAGE_CHANGED : NO_CONNECTION;
    return Object.assign(byId("failure"), { hidden: false, textContent });
  }
  isVouchedFor = true;
  if (event.type === "submit") event.target.requestSubmit(event.submitter);
  else control.click();
  isVouchedFor = false;
}

for (const type of ["click", "submit"]) {
  addEventListener(type, goOnlyIfReachable, { capture: true });
  addEventListener(type, (event) => {
    const control = !event.defaultPrevented && wayOut(event);
    if (control) leave(control);
  });
}
addEventListener("pageshow", () => end(location));
addEventListener("beforeunload", ({ defaultPrevented }) => defaultPrevented && end(location));
