// Rolls that are made at once, in place. Any form marked data-rolls is answered in the dice box.

import { drawFor, forgetDrawn, isRecorded, ownCommitment, remember } from "./seeds.js";

const RESULT_TIME = 30_000;
const byId = (id) => document.getElementById(id);
const on = (name, handler) => document.addEventListener(`htmx:${name}`, handler);
const isRoll = ({ elt }) => "rolls" in elt.dataset;
let resultTimer;

// A tap may wait behind another roll, so its value is drawn only now, as it is sent.
on("configRequest", ({ detail }) => {
  if (!isRoll(detail)) return;
  const commitment = ownCommitment();
  detail.formData.set("commitment", commitment);
  detail.formData.set("client_seed", drawFor(commitment));
});

on("beforeSwap", ({ detail }) => {
  const { elt, formData } = detail.requestConfig;
  const isOutOfDate = elt.id === "dice-text" && formData.get("dice") !== elt.value;
  if (isOutOfDate) detail.shouldSwap = false;
});

function tidy(form, sent) {
  if (form.id !== "dice") return form.reset();
  const wasTyped = !sent.has("pick") && !sent.has("pick_unseen");
  for (const name of wasTyped ? ["dice", "thrown"] : ["thrown"]) {
    const field = form.elements[name];
    if (field?.value === sent.get(name)) field.value = "";
  }
  if (!form.elements.dice.value) byId("dice-hint").replaceChildren();
}

on("afterRequest", ({ detail: { requestConfig, successful, xhr } }) => {
  if (!successful || !isRoll(requestConfig)) return;
  const { elt: form, formData: sent } = requestConfig;
  const result = byId("dice-result").querySelector("[data-rolled]");
  clearTimeout(resultTimer);
  if (!result) return;
  resultTimer = setTimeout(() => result.remove(), RESULT_TIME);
  tidy(form, sent);
  forgetDrawn(); // A secret roll leaves the commitment as it was, but its value is spent.
  // A repeat is answered with the first try, whose value was another.
  if (xhr.status !== 201) return;
  const isSecret = "secret" in result.dataset;
  const mine = {
    seed: sent.get("client_seed"),
    commitment: isSecret ? "" : sent.get("commitment"),
  };
  remember(result.dataset.rolled, mine);
  if (!isRecorded(mine, result.dataset)) {
    const textContent =
      "This roll's record is not what this browser sent. It may have been tampered with.";
    Object.assign(byId("failure"), { hidden: false, textContent });
  }
});

byId("dice-text")?.addEventListener("input", () => {
  for (const fault of byId("dice-result").querySelectorAll(".errorlist")) fault.remove();
});

// The last result would cover the sheet's Roll button.
byId("rolling")?.addEventListener("change", () => byId("dice-result").replaceChildren());
