// Keeps a page current. The server marks the parts that are live; see base.html.

import { isOutdated, reload, restore } from "./reload.js";
import { listen } from "./stream.js";
import { confirmReceipts } from "./witness.js";

const byId = (id) => document.getElementById(id);
const TOAST_TIME = 12_000;
const PATIENCE = 4_000;
const WORKER_CHECK = 5_000;
const ALWAYS_SWAPPED =
  /^(state|news|messages|add-item|terms|dice-(result|hint)|sheet-odds|roll-editor|feed|more-rolls)$/;
const TEXT_BOX = 'main :is(input:not([type]), [type="text"], textarea)';
const title = document.title.replace(/^\(\d+\) /, "");
const lastSent = new Map();
let losses = 0;
let known, focused, focusedPart, hasActionFailed, wasAway, toastTimer, offlineTimer;
// What the next refresh must cover, besides this campaign's changes since the page's version.
const owed = { everything: false, elsewhere: false };

const refresh = () => htmx.trigger("#refresh", "refresh");

function refreshWith(debt) {
  owed[debt] = true;
  refresh();
}

function sayWhatIsSeen({ headers, elt }) {
  const { revision, version } = byId("state").dataset;
  headers["Seen-Revision"] = revision;
  if (!owed.everything) headers["Seen-Version"] = version;
  if (elt.id !== "refresh") return;
  if (owed.elsewhere) headers["Changed-Elsewhere"] = "true";
  owed.everything = owed.elsewhere = false;
}

// A refresh that came to nothing leaves its debts to the next.
function oweAgain({ headers }) {
  owed.everything ||= !("Seen-Version" in headers);
  owed.elsewhere ||= "Changed-Elsewhere" in headers;
}

function hear(versions) {
  if (versions === null) {
    // A page that has lost its access finds out by asking, until the server is there to answer.
    offlineTimer ??= setTimeout(() => (byId("offline").hidden = false), PATIENCE);
    // It asks twice, since a server that is stopping may still answer the first time.
    losses += 1;
    if (losses <= 2 || wasAway) refreshWith("elsewhere");
    known = null;
    wasAway = false;
    return;
  }
  losses = 0;
  clearTimeout(offlineTimer);
  offlineTimer = undefined;
  byId("offline").hidden = true;
  const { campaign, version } = byId("state").dataset;
  // A restore or a rewrite can happen while the server is away, and need not raise the version.
  if (known === null || versions[campaign] < Number(version)) confirmReceipts();
  const elsewhere = JSON.stringify({ ...versions, [campaign]: undefined });
  // A GM who becomes a player gets a lower version.
  const isBehind = campaign ? versions[campaign] !== Number(version) : known === undefined;
  if (known !== undefined && known !== elsewhere) refreshWith("elsewhere");
  else if (isBehind) refresh();
  known = elsewhere;
}

function ownStream(url) {
  const stream = listen(url, hear);
  return () => (document.hidden ? stream.close() : stream.open());
}

// A browser may end the worker without a word, so it is asked now and then if it is there.
function sharedStream(url, script) {
  let port, hasAnswered;
  function start() {
    port?.close();
    ({ port } = new SharedWorker(script, { type: "module", name: "stream" }));
    port.onmessage = () => (hasAnswered = true);
  }
  new BroadcastChannel("farledge").onmessage = (event) => hear(event.data);
  start();
  setInterval(() => {
    if (!hasAnswered) {
      hear(null);
      start();
    }
    port.postMessage(hasAnswered ? "" : url);
    hasAnswered = false;
  }, WORKER_CHECK);
  return () => port.postMessage(url);
}

function connect({ stream: url, worker }) {
  const open = "SharedWorker" in window ? sharedStream(url, worker) : ownStream(url);
  open();
  document.addEventListener("visibilitychange", open);
  const catchUp = () => {
    open();
    refreshWith("elsewhere");
  };
  addEventListener("online", catchUp);
  addEventListener("offline", () => (byId("offline").hidden = false));
  addEventListener("pageshow", (event) => event.persisted && catchUp());
}

function stateIn(html) {
  const [tag] = html.match(/<div id="state"[^>]*>/) ?? [];
  return tag && new DOMParser().parseFromString(tag, "text/html").getElementById("state").dataset;
}

// An item's button is known by its item, since Wear comes back as Take off.
function signature(element) {
  if (element.name === "do") return element.value.split(":")[1];
  if (element.matches("summary")) return element.parentElement.id || element.textContent;
  return ["href", "formaction", "aria-label"].map((name) => element.getAttribute(name)).join();
}

// To the same control if it came back, or else to where it was, so that Tab goes on from there.
function restoreFocus() {
  const twin = [...document.querySelectorAll(focused.tagName)].find(
    (each) => signature(each) === signature(focused),
  );
  const place = byId(focusedPart)?.offsetParent ? byId(focusedPart) : byId("main");
  if (!twin) place.tabIndex = -1;
  (twin ?? place).focus({ preventScroll: true });
}

function showNews() {
  const news = byId("news");
  const isInView = ({ dataset }) => {
    const shown = document.querySelector(`[data-shows="${dataset.roll}"]`);
    const box = shown?.getBoundingClientRect();
    // On a phone the feed scrolls by itself.
    const { top = 0 } = shown?.closest(".lines")?.getBoundingClientRect() ?? {};
    return box && box.top >= Math.max(top - 1, 0) && box.bottom <= innerHeight;
  };
  // What is already on the screen, or on the board, is announced but not shown twice.
  const rolls = [...news.querySelectorAll("[data-roll]")];
  news.classList.toggle("quiet", rolls.some(isInView));
  news.classList.toggle("overhead", document.activeElement.matches(TEXT_BOX));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => news.replaceChildren(), TOAST_TIME);
}

function showFailure({ detail: { xhr, elt, requestConfig } }) {
  if (elt.id === "refresh") oweAgain(requestConfig);
  if (elt.id === "refresh") wasAway = !xhr.status || xhr.status >= 500;
  if (elt.id === "refresh" && !xhr.status) return;
  if (elt.id === "refresh" && [403, 404].includes(xhr.status)) return reload();
  let cause = "The server could not be reached. Try again: it will not be done twice.";
  if (xhr.getResponseHeader("Content-Type") === "application/json")
    cause = JSON.parse(xhr.responseText).detail;
  hasActionFailed = elt.id !== "refresh";
  Object.assign(byId("failure"), { hidden: false, textContent: cause });
}

if (byId("refresh")) {
  for (const part of document.querySelectorAll("[hx-swap-oob]"))
    lastSent.set(part.id, part.innerHTML);
  const on = (name, handler) => document.addEventListener(`htmx:${name}`, handler);
  on("configRequest", ({ detail }) => {
    sayWhatIsSeen(detail);
    // A preview's own form may have been swapped away.
    detail.headers["X-CSRFToken"] = byId("act").elements.csrfmiddlewaretoken.value;
  });
  on("beforeSwap", ({ detail }) => {
    focused = document.activeElement;
    focusedPart = [...lastSent.keys()].find((id) => byId(id)?.contains(focused));
    // A refresh does not answer for an action that failed.
    const isRefresh = detail.requestConfig.elt.id === "refresh";
    if (!detail.isError && !(isRefresh && hasActionFailed)) byId("failure").hidden = true;
    const sent = stateIn(detail.serverResponse);
    if (!sent) return;
    const { version, revision, receipt } = byId("state").dataset;
    const { headers } = detail.requestConfig;
    const wasOvertaken = headers["Seen-Revision"] !== revision;
    if (isOutdated(sent)) {
      detail.shouldSwap = false;
      reload();
    } else if (Number(sent.version) < Number(version) && isRefresh) {
      // Two replies can cross. The older must not win.
      detail.shouldSwap = false;
      oweAgain(detail.requestConfig);
    } else if (Number(sent.version) < Number(version)) {
      // An answer to a tap is shown all the same, and then brought up to date.
      setTimeout(refreshWith, 0, "everything");
    } else if (!wasOvertaken && sent.held && sent.held !== receipt) {
      // The history is no longer the one that this page was drawn from.
      setTimeout(refreshWith, 0, "everything");
    }
  });
  on("oobBeforeSwap", (event) => {
    // An unchanged part is left alone, with its open details and selected text.
    const { id } = event.detail.target;
    const { fragment } = event.detail;
    const html = (fragment instanceof DocumentFragment ? fragment.firstElementChild : fragment)
      .innerHTML;
    if (!ALWAYS_SWAPPED.test(id) && lastSent.get(id) === html) event.detail.shouldSwap = false;
    lastSent.set(id, html);
    for (const open of event.detail.target.querySelectorAll("details[id][open]"))
      fragment.querySelector(`#${open.id}`)?.setAttribute("open", "");
  });
  // It never moves back, or it would slip from under the tap that takes the focus.
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(TEXT_BOX)) byId("news").classList.add("overhead");
  });
  on("oobAfterSwap", ({ detail }) => detail.target.id === "news" && setTimeout(showNews));
  on(
    "afterSwap",
    () => !focused.isConnected && document.activeElement === document.body && restoreFocus(),
  );
  on("afterSettle", () => {
    const waiting = Number(byId("waiting").firstElementChild?.dataset.waiting);
    document.title = waiting ? `(${waiting}) ${title}` : title;
  });
  for (const failure of ["responseError", "sendError", "timeout"]) on(failure, showFailure);
  connect(byId("refresh").dataset);
  if (restore()) addEventListener("load", () => refreshWith("everything"));
}
