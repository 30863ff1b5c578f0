// Rolls that are made at once, in place. Any form marked data-rolls is answered in the dice box.

import { drawFor, forgetDrawn, isRecorded, ownCommitment, remember } from "./seeds.js";

const RESULT_TIME = document.getElementById("feed") ? 6_000 : 30_000; // the feed keeps it
const NO_ANSWER = "No answer came. Send it again: it will not be rolled twice.";
const TAMPERED =
  "This roll's record is not what this browser sent. It may have been tampered with.";
const byId = (id) => document.getElementById(id);
const on = (name, handler) => document.addEventListener(`htmx:${name}`, handler);
const isRoll = ({ elt }) => "rolls" in elt.dataset;
const [box, text, sheetForm] = ["dice", "dice-text", "sheet-roll"].map(byId);
let resultTimer;
let lastTyped = "";

function say(className, textContent) {
  clearTimeout(resultTimer);
  const line = Object.assign(document.createElement("p"), { className, textContent });
  byId("dice-result").replaceChildren(line);
}

// The second half of a double tap finds the box empty.
document.addEventListener(
  "submit",
  (event) => {
    if (event.target !== box || event.submitter?.name || text.value.trim()) return;
    event.preventDefault();
    event.stopPropagation();
    if (!byId("dice-result").firstElementChild) text.focus();
  },
  { capture: true },
);

// The tap has fixed what is sent, so the box is free for the next roll at once.
box?.addEventListener("submit", ({ submitter }) => {
  if (box.elements.thrown) box.elements.thrown.value = "";
  if (submitter?.name.startsWith("pick")) return;
  if (submitter?.name) byId("dice-roll").focus(); // The offer is about to go.
  [lastTyped, text.value] = [submitter?.value || text.value, ""];
  byId("dice-hint").replaceChildren();
});

function giveBack(sent) {
  const wasTyped = ![...sent.keys()].some((name) => name.startsWith("pick"));
  for (const name of wasTyped ? ["dice", "thrown"] : ["thrown"])
    if (box.elements[name]) box.elements[name].value ||= sent.get(name) ?? "";
}

// A tap may wait behind another roll, so its value is drawn only now, as it is sent.
on("configRequest", ({ detail }) => {
  if (!isRoll(detail)) return;
  const commitment = ownCommitment();
  detail.formData.set("commitment", commitment);
  detail.formData.set("client_seed", drawFor(commitment));
  say("muted", "Rolling…");
});

on("beforeSwap", ({ detail }) => {
  const { elt, formData } = detail.requestConfig;
  if (elt === text && formData.get("dice") !== text.value) detail.shouldSwap = false;
});

function checkRecord({ dataset }, sent) {
  const commitment = "secret" in dataset ? "" : sent.get("commitment");
  const mine = { seed: sent.get("client_seed"), commitment };
  remember(dataset.rolled, mine);
  if (!isRecorded(mine, dataset))
    Object.assign(byId("failure"), { hidden: false, textContent: TAMPERED });
}

on("afterRequest", ({ detail: { requestConfig, successful, xhr } }) => {
  if (!isRoll(requestConfig)) return;
  const { elt: form, formData: sent } = requestConfig;
  const result = successful && byId("dice-result").querySelector("[data-rolled]");
  if (!successful) say("errorlist", xhr.status ? byId("failure").textContent : NO_ANSWER);
  if (!successful && form === sheetForm)
    byId("sheet-odds").replaceChildren(...byId("dice-result").children);
  if (!result) return form === box && giveBack(sent);
  resultTimer = setTimeout(() => byId("dice-result").replaceChildren(), RESULT_TIME);
  if (form === sheetForm) form.reset();
  forgetDrawn(); // A secret roll leaves the commitment as it was, but its value is spent.
  // Anything else shows an earlier try, whose value may have been another.
  if (xhr.status === 201) checkRecord(result, sent);
});

text?.addEventListener("input", () => {
  for (const fault of byId("dice-result").querySelectorAll(".errorlist, .offers")) fault.remove();
});

// Roll for the rest presses each button in turn, so that each roll has a random value of its own.
const pressed = new Set();
document.addEventListener("click", (event) => {
  const { presses } = event.target.dataset ?? {};
  const buttons = presses ? document.querySelectorAll(presses) : [];
  if (buttons.length) event.preventDefault();
  for (const button of buttons) {
    if (pressed.has(button.getAttribute("formaction"))) continue;
    pressed.add(button.getAttribute("formaction"));
    button.form.requestSubmit(button);
  }
});
on("afterRequest", ({ detail }) => pressed.delete(detail.requestConfig?.path));

box?.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") box.querySelector("details").open = false;
  if (key !== "ArrowUp" || target !== text || text.value) return;
  text.value = lastTyped;
  text.dispatchEvent(new Event("input"));
});

// The roll that is chosen on a sheet.
const chosen = () => document.querySelector("[name=offer]:checked");
let wasChosen;

byId("rolling")?.addEventListener("change", ({ target }) => {
  if (target.name !== "offer") return;
  box.querySelector("details").open = false;
  byId("dice-result").replaceChildren();
  target.scrollIntoView({ block: "nearest" });
});

sheetForm?.addEventListener("reset", () => {
  if (sheetForm.contains(document.activeElement)) chosen()?.focus({ preventScroll: true });
  byId("sheet-odds").replaceChildren();
});

on("oobAfterSwap", ({ detail }) => {
  if (detail.target.id !== "roll-editor") return;
  if (detail.target.firstElementChild) detail.target.scrollIntoView({ block: "center" });
  else setTimeout(() => document.querySelector("#roll-tools a").focus());
});

// It outlasts someone else's edit, unless that changed its dice.
on("oobBeforeSwap", ({ detail }) => {
  if (detail.target.id === "chips") wasChosen = chosen()?.value;
});
on("oobAfterSwap", ({ detail }) => {
  if (detail.target.id !== "chips" || !wasChosen) return;
  const same = [...document.querySelectorAll("input[name=offer]")].find(
    ({ value }) => value === wasChosen,
  );
  if (same) same.checked = true;
  else {
    sheetForm.reset();
    say("muted", "The sheet has just changed that roll. Choose it again.");
  }
});
