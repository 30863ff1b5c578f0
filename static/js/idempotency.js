// The browser's part in acting once. The server takes the same key with the same values for a
// repeat, so a form keeps its key until an answer comes, and then gets a new one.

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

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
    // Each tap on a stepper or on Use 1 counts, unless it retries one that failed.
    if (button?.matches("[data-stepper], [data-repeatable]")) unanswered.delete(action);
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

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.elements.form_key) return;

  const key = sessionStorage.getItem("unanswered") ?? randomHex();
  form.elements.form_key.value = key;
  sessionStorage.setItem("unanswered", key);
});
