// Keeps a page current. The server marks the parts that are live; see base.html.

import { listen } from "./stream.js";

const byId = (id) => document.getElementById(id);
const TOAST_TIME = 12_000;
const PATIENCE = 4_000;
const title = document.title.replace(/^\(\d+\) /, "");
const lastSent = new Map();
let known, focused, focusedPart, isAdding, toastTimer, offlineTimer;

const refresh = () => htmx.trigger("#refresh", "refresh");

function hear(revisions) {
  if (revisions === null) {
    // A page that has lost its access finds out by asking.
    offlineTimer ??= setTimeout(() => (byId("offline").hidden = false), PATIENCE);
    if (known !== null) refresh();
    known = null;
    return;
  }
  clearTimeout(offlineTimer);
  offlineTimer = undefined;
  byId("offline").hidden = true;
  const { campaign, revision } = byId("state").dataset;
  const elsewhere = JSON.stringify({ ...revisions, [campaign]: undefined });
  const isBehind = campaign ? !(revisions[campaign] <= Number(revision)) : known === undefined;
  if (isBehind || (known !== undefined && known !== elsewhere)) refresh();
  known = elsewhere;
}

function connect({ stream: url, worker }) {
  let open;
  if ("SharedWorker" in window) {
    const { port } = new SharedWorker(worker, { type: "module" });
    new BroadcastChannel("farledge").onmessage = (event) => hear(event.data);
    open = () => port.postMessage(url);
  } else {
    const stream = listen(url, hear);
    open = () => (document.hidden ? stream.close() : stream.open());
  }
  open();
  document.addEventListener("visibilitychange", open);
  addEventListener("online", () => (open(), refresh()));
  addEventListener("offline", () => (byId("offline").hidden = false));
  addEventListener("pageshow", (event) => event.persisted && (open(), refresh()));
}

const signature = (element) =>
  element.dataset.item ?? [element.tagName, ...["href", "formaction", "aria-label"].map((name) => element.getAttribute(name))].join();

// To the same control if it came back, or else to where it was, so that Tab goes on from there.
function restoreFocus() {
  const twin = [...document.querySelectorAll(focused.tagName)].find((each) => signature(each) === signature(focused));
  const place = byId(focusedPart)?.offsetParent ? byId(focusedPart) : byId("main");
  if (!twin) place.tabIndex = -1;
  (twin ?? place).focus({ preventScroll: true });
}

function showNews() {
  const news = byId("news");
  const isInView = ({ dataset }) => {
    const box = document.querySelector(`[data-shows="${dataset.roll}"]`)?.getBoundingClientRect();
    return box && box.top >= 0 && box.bottom <= innerHeight;
  };
  // What is already on the screen, or on the board, is announced but not shown twice.
  const rolls = [...news.querySelectorAll("[data-roll]")];
  news.classList.toggle("quiet", rolls.some(isInView));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => news.replaceChildren(), TOAST_TIME);
}

function showFailure({ detail: { xhr, elt } }) {
  if (elt.id === "refresh" && !xhr.status) return;
  let cause = "The server could not be reached. Check whether it took effect, then try again.";
  if (xhr.getResponseHeader("Content-Type") === "application/json") cause = JSON.parse(xhr.responseText).detail;
  Object.assign(byId("failure"), { hidden: false, textContent: cause });
}

if (byId("refresh")) {
  for (const part of document.querySelectorAll("[hx-swap-oob]")) lastSent.set(part.id, part.innerHTML);
  const on = (name, handler) => document.addEventListener(`htmx:${name}`, handler);
  on("configRequest", ({ detail }) => {
    detail.headers["Seen-Revision"] = byId("state").dataset.revision;
    // htmx forgets which button was pressed if it loses focus or its request has to queue.
    const button = detail.triggeringEvent?.submitter;
    if (button?.hasAttribute("formaction")) detail.path = button.getAttribute("formaction");
    if (button?.name) detail.formData.set(button.name, button.value);
  });
  on("beforeSwap", ({ detail }) => {
    focused = document.activeElement;
    focusedPart = [...lastSent.keys()].find((id) => byId(id)?.contains(focused));
    isAdding = detail.requestConfig.elt.id === "add-item";
    if (!detail.isError) byId("failure").hidden = true;
    // Two replies can cross. The older must not win.
    const revision = detail.serverResponse.match(/data-revision="(\d+)"/)?.[1];
    if (detail.requestConfig.elt.id === "refresh" && Number(revision) < Number(byId("state").dataset.revision)) {
      detail.shouldSwap = false;
    }
  });
  on("oobBeforeSwap", (event) => {
    // An unchanged part is left alone, with its open details and selected text.
    const { id } = event.detail.target;
    const { fragment } = event.detail;
    const html = (fragment instanceof DocumentFragment ? fragment.firstElementChild : fragment).innerHTML;
    const isAlways = ["state", "news", "messages", "add-item", "terms"].includes(id);
    if (!isAlways && lastSent.get(id) === html) event.detail.shouldSwap = false;
    lastSent.set(id, html);
  });
  on("oobAfterSwap", ({ detail }) => detail.target.id === "news" && setTimeout(showNews));
  on("afterSwap", () => !focused.isConnected && document.activeElement === document.body && restoreFocus());
  on("afterSettle", () => {
    const waiting = Number(byId("state").dataset.waiting);
    document.title = waiting ? `(${waiting}) ${title}` : title;
    if (isAdding) {
      const form = byId("add-item");
      (form.querySelector("[aria-invalid]") ?? form.elements.name).focus();
    }
  });
  for (const failure of ["responseError", "sendError", "timeout"]) on(failure, showFailure);
  connect(byId("refresh").dataset);
}
