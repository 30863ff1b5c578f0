// The browser's half of commit and reveal: add a random value, remember it, check the record.

import { arrival, randomHex } from "./idempotency.js";

const MOST_REMEMBERED = 500;
const MOST_SENT = 20;
const sent = () => JSON.parse(sessionStorage.getItem("seeds") ?? "[]");
let drawn = {};
let newest = { revision: -1 };

// The member's own. Two replies can cross, and the older must not win.
export function ownCommitment() {
  const shown = document.querySelector("#dice-recent [data-commitment]")?.dataset ?? newest;
  if (Number(shown.revision) >= Number(newest.revision)) newest = { ...shown };
  return newest.commitment;
}

// Only once the commitment is in hand. A retry keeps its value, or a server that disliked the
// faces could pretend not to have heard, and get others.
export function drawFor(commitment) {
  if (!commitment || drawn.commitment !== commitment) drawn = { commitment, seed: randomHex() };
  return drawn.seed;
}

export const forgetDrawn = () => (drawn = {});

document.addEventListener("submit", ({ target: form }) => {
  const { client_seed: field, commitment, secret } = form.elements;
  if (!field) return;
  if ("own" in commitment.dataset) commitment.value = ownCommitment();
  const promised = secret?.checked ? "" : commitment.value; // A secret jump has one of its own.
  field.value = drawFor(promised);
  if ("elsewhere" in field.dataset) return; // It does not lead to the roll's own record.
  const request = { page: location.href, seed: field.value, commitment: promised };
  sessionStorage.setItem("seeds", JSON.stringify([...sent(), request].slice(-MOST_SENT)));
});

// Where each roll has a commitment of its own, one value serves them all. A retry keeps it.
const byKey = {};
document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (!("seeded" in elt.dataset)) return;
  byKey[formData.get("form_key")] ??= randomHex();
  formData.set("client_seed", byKey[formData.get("form_key")]);
});

const remembered = () => JSON.parse(localStorage.getItem("jumps") ?? "{}");
const record = () => document.querySelector("[data-jump]")?.dataset;

export const isRecorded = ({ seed, commitment }, recorded) =>
  seed === recorded.seed && [recorded.commitment, ""].includes(commitment);

export function remember(roll, mine) {
  const kept = Object.entries(remembered()).slice(-MOST_REMEMBERED);
  localStorage.setItem("jumps", JSON.stringify({ ...Object.fromEntries(kept), [roll]: mine }));
}

function check() {
  ownCommitment();
  const mine = remembered()[record()?.jump];
  if (!mine) return;
  document.getElementById("mismatch").hidden = isRecorded(mine, record());
  document.getElementById("match")?.toggleAttribute("hidden", !isRecorded(mine, record()));
}

// A roll is this browser's only if its own form was redirected to it: a request may never have
// arrived. After a retry, the one that counted may be any of those that it sent.
const tries = sent().filter(({ page }) => page === document.referrer && page !== location.href);
if (record() && tries.length && arrival?.redirectCount && !remembered()[record().jump])
  remember(record().jump, tries.find((each) => isRecorded(each, record())) ?? tries.at(-1));
check();
document.addEventListener("htmx:afterSettle", check);
