// Items can be typed faster than they are answered. So each leaves the box at once, as a small form
// of its own that stays below the box until it is answered. No answer overwrites what is being typed.

import { randomHex } from "./idempotency.js";

const byId = (id) => document.getElementById(id);
const form = () => byId("add-item");
const fields = () => [...form().querySelectorAll("input:not([type=hidden]), select")];
const entries = () => [...byId("entered").children];
const entryOf = ({ requestConfig }) => requestConfig?.elt.closest("#entered > form");
const textOf = (entry) => entry.elements.name.value;
const hasDetails = (entry) => JSON.parse(entry.dataset.typed).filter(Boolean).length > 1;
let answered, isFinishing;

const isTyping = () =>
  fields().some((field) => field.value) || document.activeElement.matches("#add-item details *");
const others = () => entries().filter((entry) => entry !== answered);
const hasMovedOn = () => isTyping() || others().some((entry) => !entry.matches(".failed"));
const canLeave = () => !isTyping() && !others().length && byId("unfinished").hidden;

function emptyTheBox() {
  for (const field of fields()) {
    field.value = "";
    field.removeAttribute("aria-invalid");
  }
  for (const note of form().querySelectorAll(".errorlist, .notice, .choices")) note.remove();
  form().elements.name.focus();
}

function newEntry(values, typed) {
  const entry = byId("entry").content.firstElementChild.cloneNode(true);
  entry.dataset.typed = typed;
  entry.querySelector(".what").textContent = values.get("name");
  values.set("form_key", randomHex()); // A second torch is no repeat of the first.
  for (const [name, value] of values)
    entry.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  htmx.process(byId("entered").appendChild(entry));
  return entry;
}

// The page for lists asks all their questions at once.
function setAside(text) {
  const unfinished = byId("unfinished");
  const list = unfinished.elements.text;
  list.value = `${list.value}\n${text}`.trim();
  unfinished.querySelector(".what").textContent = list.value.replaceAll("\n", ", ");
  unfinished.hidden = false;
}

function enter(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
  const { submitter } = event;
  const values = new FormData(form());
  if (submitter?.name) values.set(submitter.name, submitter.value);
  const typed = JSON.stringify([values.get("pick"), ...fields().map((field) => field.value)]);
  // Typing it again is a retry, since it may have been added already.
  const retried = entries().find((each) => each.matches(".failed") && each.dataset.typed === typed);
  emptyTheBox();
  (retried ?? newEntry(values, typed)).requestSubmit();
}

function retry(entry) {
  form().elements.name.focus({ preventScroll: true });
  entry.classList.remove("failed");
}

function takeTheBoxAlong() {
  const { value } = form().elements.name;
  if (!value) return;
  setAside(value);
  emptyTheBox();
}

function onSubmit(event) {
  const { target } = event;
  isFinishing = target.id === "unfinished";
  if (isFinishing) takeTheBoxAlong();
  else if (target.matches("#entered > .failed")) retry(target);
  else if (target === form()) enter(event);
}
addEventListener("submit", onSubmit, { capture: true });

addEventListener("beforeunload", (event) => {
  if (!form()) return;
  if (others().length || !(byId("unfinished").hidden || isFinishing)) event.preventDefault();
  isFinishing = false;
});

// The second half of a double tap finds the box empty, which is no fault.
function excuseEmptiness(event) {
  if (event.target.form === form() && entries().length) event.preventDefault();
}
addEventListener("invalid", excuseEmptiness, { capture: true });

// A box of one line would run the lines together.
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text").trim();
  if (event.target !== form()?.elements.name || !text.includes("\n")) return;
  event.preventDefault();
  const isAllThereIs = canLeave();
  setAside(text);
  if (isAllThereIs) byId("unfinished").requestSubmit();
});

document.addEventListener("htmx:beforeOnLoad", (event) => {
  answered = entryOf(event.detail);
  const way = answered && event.detail.xhr.getResponseHeader("HX-Redirect");
  if (!way?.startsWith(byId("unfinished").getAttribute("action")) || canLeave()) return;
  event.preventDefault();
  setAside(textOf(answered));
});

function offerContainers({ options }) {
  const { inside } = form().elements;
  const chosen = inside.value;
  inside.replaceChildren(...options);
  inside.value = chosen;
}

// The form comes back empty if the item was added, or else with a question about it.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (detail.target !== form()) return;
  const isQuestion = Boolean(detail.fragment.querySelector("[name=name]").value);
  detail.shouldSwap = isQuestion ? !hasMovedOn() : !isTyping();
  if (detail.shouldSwap) return;
  if (!isQuestion) offerContainers(detail.fragment.querySelector("[name=inside]"));
  // A list would lose its count, value and container.
  else if (hasDetails(answered)) answered.classList.add("failed");
  else setAside(textOf(answered));
});

document.addEventListener("htmx:oobAfterSwap", ({ detail }) => {
  if (detail.target.id !== "add-item") return;
  // After htmx has put the focus back where it was.
  queueMicrotask(() => {
    const asked = form().querySelector("input[aria-invalid]");
    asked?.focus();
    asked?.setSelectionRange(asked.value.length, asked.value.length);
    form().querySelector(".choices")?.scrollIntoView({ block: "nearest" });
  });
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const entry = entryOf(detail);
  answered = undefined;
  if (detail.xhr.status === 200 && !entry?.matches(".failed")) entry?.remove();
  else entry?.classList.add("failed");
});
