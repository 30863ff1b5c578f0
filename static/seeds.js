// The browser's half of commit and reveal: add a random value, remember it, check the record.

import { arrival, randomHex } from "./once.js";

const MOST_REMEMBERED = 500;
const MOST_SENT = 20;
const form = document.querySelector("form[data-character]");
const sent = () => JSON.parse(sessionStorage.getItem("seeds") ?? "[]");
let drawnFor;

form?.addEventListener("submit", () => {
  const { client_seed: field, commitment, secret } = form.elements;
  // The value is drawn only after the commitment is in hand. A secret jump has one of its own.
  const isSecret = secret?.checked || !commitment.value;
  if (isSecret || drawnFor !== commitment.value) field.value = randomHex();
  drawnFor = commitment.value;
  const request = {
    page: location.href,
    seed: field.value,
    commitment: isSecret ? "" : commitment.value,
  };
  sessionStorage.setItem("seeds", JSON.stringify([...sent(), request].slice(-MOST_SENT)));
});

const remembered = () => JSON.parse(localStorage.getItem("jumps") ?? "{}");
const record = () => document.querySelector("[data-jump]")?.dataset;
const isRecorded = ({ seed, commitment }) =>
  seed === record().seed && [record().commitment, ""].includes(commitment);

function check() {
  const mine = remembered()[record()?.jump];
  if (!mine) return;
  document.getElementById("mismatch").hidden = isRecorded(mine);
  document.getElementById("match")?.toggleAttribute("hidden", !isRecorded(mine));
}

// A jump is this browser's only if its own form was redirected to it: a request may never have
// arrived. After a retry, the one that counted may be any of those that it sent.
const tries = sent().filter(({ page }) => page === document.referrer);
if (record() && tries.length && arrival?.redirectCount && !remembered()[record().jump]) {
  const kept = Object.entries(remembered()).slice(-MOST_REMEMBERED);
  const mine = tries.find(isRecorded) ?? tries.at(-1);
  localStorage.setItem(
    "jumps",
    JSON.stringify({ ...Object.fromEntries(kept), [record().jump]: mine }),
  );
}
check();
document.addEventListener("htmx:afterSettle", check);
