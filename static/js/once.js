// The browser's part in acting once. The server takes the same key with the same values for a
// repeat, so a form keeps its key until an answer comes, and then gets a new one.

const DOUBLE_TAP = 450;
const SLOW_DOUBLE_TAP = 1_000;
const FINGER_WIDTH = 20;
const GOES_AWAY = "[data-dismiss], #entered button, #add-item .choices button";

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

const isSameSpot = (one, other) =>
  Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) < FINGER_WIDTH;

// The second half of a double tap on a button that goes away would hit whatever takes its place.
let dismissal = {};
addEventListener(
  "click",
  (event) => {
    if (event.timeStamp - dismissal.timeStamp < DOUBLE_TAP && isSameSpot(event, dismissal)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.detail && event.target.matches(GOES_AWAY)) dismissal = event;
  },
  { capture: true },
);

// Rows move when one is acted on, so the second half of a double tap would hit another.
let lastTap = { time: 0 };
document.addEventListener(
  "click",
  (event) => {
    const { target, clientX, clientY } = event;
    const time = Date.now();
    if (!target.matches("button[form]:not([data-stepper])") || !event.detail) return;
    const action = `${target.formAction} ${target.value}`;
    const hasSlidUnder = isSameSpot(event, lastTap) && action !== lastTap.action;
    if (time - lastTap.time < (hasSlidUnder ? SLOW_DOUBLE_TAP : DOUBLE_TAP)) event.preventDefault();
    else lastTap = { action, time, clientX, clientY };
  },
  { capture: true },
);

// Forms that htmx sends. A request may queue, so what it says is fixed at the tap.
const unanswered = new Map();
const taps = new WeakMap();

document.addEventListener(
  "submit",
  (event) => {
    const { target: form, submitter: button } = event;
    if (!form.hasAttribute("hx-post")) return;
    const path = button?.getAttribute("formaction") ?? form.getAttribute("hx-post");
    const values = new FormData(form);
    if (button?.name) values.set(button.name, button.value);
    const action = JSON.stringify([path, [...values].filter(([name]) => name !== "seen")]);
    values.set("form_key", unanswered.get(action) ?? randomHex());
    // Each tap on a stepper counts, unless it retries one that failed.
    if (button?.matches("[data-stepper]")) unanswered.delete(action);
    else unanswered.set(action, values.get("form_key"));
    taps.set(event, { path, values, action });
  },
  { capture: true },
);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const tap = taps.get(detail.triggeringEvent);
  // Anything else is a preview, which writes nothing.
  if (!tap) return detail.formData.delete("form_key");
  detail.path = tap.path;
  for (const name of [...detail.formData.keys()]) detail.formData.delete(name);
  for (const [name, value] of tap.values) detail.formData.append(name, value);
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const tap = taps.get(detail.requestConfig.triggeringEvent);
  const isLatest = tap && unanswered.get(tap.action) === tap.values.get("form_key");
  if (isLatest && detail.xhr.status < 500) unanswered.delete(tap.action);
});

document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig, xhr } }) => {
  const tap = taps.get(requestConfig?.triggeringEvent);
  const hasFailed = xhr.status === 0 || xhr.status >= 500;
  if (tap && hasFailed) unanswered.set(tap.action, tap.values.get("form_key"));
});

// Forms that leave the page. Their answer is arriving at another page, other than by going back or
// to wait for long work.
export const [arrival] = performance.getEntriesByType("navigation");
const isWaiting = document.querySelector("[data-followed]");
if (arrival?.type !== "back_forward" && !isWaiting) sessionStorage.removeItem("unanswered");

let lastSent = {};
addEventListener("pageshow", () => (lastSent = {}));

document.addEventListener("submit", (event) => {
  const { target: form, timeStamp } = event;
  if (event.defaultPrevented || !form.elements.form_key) return;
  // Sending it again would cancel the first answer, which may be the only one to show a token.
  if (lastSent.form === form && timeStamp - lastSent.timeStamp < SLOW_DOUBLE_TAP)
    return event.preventDefault();
  lastSent = { form, timeStamp };
  const key = sessionStorage.getItem("unanswered") ?? randomHex();
  form.elements.form_key.value = key;
  sessionStorage.setItem("unanswered", key);
});
