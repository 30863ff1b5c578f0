// Each page works without any of this.

import "./double_taps.js";
import "./live.js";
import "./idempotency.js";
import "./adding.js";
import "./dice.js";
import "./feed.js";
import "./tally.js";
import "./feedback.js";
import "./menus.js";
import "./picture.js";
import "./work.js";

const SUCCESS_TIME = 8_000;

document.documentElement.classList.add("js");

function remember(name, value) {
  document.cookie = `${name}=${encodeURIComponent(value)}; path=/; max-age=31536000; samesite=lax`;
}
remember("zone", Intl.DateTimeFormat().resolvedOptions().timeZone);

async function copy(button) {
  const fields = button.closest(".copy, .post").querySelectorAll("textarea");
  const field = [...fields].find((each) => each.offsetParent);
  field.select();
  // The clipboard API is missing on plain HTTP, which is what a home network has.
  await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
  button.textContent = "Copied";
}

function toggleAll(button) {
  const isBesideIt = (box) => box.closest("details") === button.closest("details");
  const boxes = [...document.getElementsByName(button.dataset.toggleAll)].filter(isBesideIt);
  const tick = !boxes.some((box) => box.checked);
  for (const box of boxes) box.checked = tick;
  button.dispatchEvent(new Event("input", { bubbles: true })); // for any preview
}

document.addEventListener("click", ({ target }) => {
  const { dataset } = target;
  if ("copy" in dataset) copy(target);
  if ("print" in dataset) print();
  if ("dismiss" in dataset) target.parentElement.remove();
  if ("toggleAll" in dataset) toggleAll(target);
  // Later, or a button in it would be gone before it had sent its form.
  const notice = target.closest("#messages .notice");
  if (notice) setTimeout(() => notice.remove());
  if (target.id === "failure") target.hidden = true;
});

document.addEventListener("change", ({ target }) => {
  if (target.name !== "post_style") return;
  remember(target.name, target.value);
  target.closest(".post").querySelector("[data-copy]").textContent = "Copy";
});

// A fault shown beside a field is out of date once that field is edited.
document.addEventListener("input", ({ target }) => {
  target.removeAttribute("aria-invalid");
  document.getElementById(`${target.id}_error`)?.remove();
});

// Typing +50 in front of a count of 800 would add 50,800, so typing replaces the count.
document.addEventListener("focusin", ({ target }) => "count" in target.dataset && target.select());

function clearGoodNews() {
  for (const notice of document.querySelectorAll("#messages .success"))
    setTimeout(() => notice.remove(), SUCCESS_TIME);
}
clearGoodNews();
document.addEventListener("htmx:afterSettle", clearGoodNews);
document.querySelector("[aria-invalid]")?.focus();
