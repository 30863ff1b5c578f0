// The browser's half of commit and reveal: add a random value, remember it, check the record.

const MOST_REMEMBERED = 500;
const form = document.querySelector("form[data-character]");
let sent;

form?.addEventListener("submit", () => {
  const { client_seed: field, commitment, secret } = form.elements;
  // The value is drawn only after the commitment is in hand, and only once for each.
  if (sent?.seen !== commitment.value) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    field.value = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }
  const expected = secret?.checked ? "" : commitment.value;
  sent = { character: form.dataset.character, seed: field.value, commitment: expected, seen: commitment.value };
  sessionStorage.setItem("asked", JSON.stringify(sent));
});

const remembered = () => JSON.parse(localStorage.getItem("jumps") ?? "{}");
const record = () => document.querySelector("[data-jump]")?.dataset;

function check() {
  const mine = remembered()[record()?.jump];
  if (!mine) return;
  const matches = mine.seed === record().seed && [record().commitment, ""].includes(mine.commitment);
  document.getElementById("mismatch").hidden = matches;
  document.getElementById("match")?.toggleAttribute("hidden", !matches);
}

const asked = JSON.parse(sessionStorage.getItem("asked"));
sessionStorage.removeItem("asked");
if (asked && asked.character === record()?.character && !remembered()[record().jump]) {
  const kept = Object.entries(remembered()).slice(-MOST_REMEMBERED);
  localStorage.setItem("jumps", JSON.stringify({ ...Object.fromEntries(kept), [record().jump]: asked }));
}
check();
document.addEventListener("htmx:afterSettle", check);
