// Loading a page afresh when more has changed than its live parts, with what was typed kept.

const ROLES = {
  gm: "You are now a GM in this campaign.",
  player: "You are now a player in this campaign.",
};
const state = () => document.getElementById("state").dataset;
const { role: roleAtLoad, layout: layoutAtLoad } = state();
const isTickable = ({ type }) => type === "checkbox" || type === "radio";
const isWorthKeeping = ({ type, name }) =>
  type === "hidden" ? /^(initial-|leave$)/.test(name) : !["password", "file"].includes(type);
const fields = () =>
  [...document.querySelectorAll(":is(input, select, textarea)[name]")].filter(isWorthKeeping);
const label = (field) => (isTickable(field) ? `${field.name}=${field.value}` : field.name);
let isReloading = false;

export function isOutdated({ role, layout }) {
  return role !== roleAtLoad || Boolean(layout && layout !== layoutAtLoad);
}

// To the same page if it can still be seen, or else to the table, which says why not.
export async function reload() {
  if (isReloading) return;
  isReloading = true;
  const here = document.getElementById("act").elements.back.value;
  try {
    const { ok } = await fetch(here, { method: "HEAD" });
    const typed = fields().map((field) => [
      label(field),
      isTickable(field) ? field.checked : field.value,
    ]);
    sessionStorage.setItem(
      "reloaded",
      JSON.stringify({ campaign: state().campaign, role: roleAtLoad, ok, typed: ok ? typed : [] }),
    );
    location.replace(ok ? here : state().table || "/");
  } catch {
    isReloading = false; // Offline. The next refresh will find it outdated again.
  }
}

// Returns whether anything was put back.
export function restore() {
  const before = JSON.parse(sessionStorage.getItem("reloaded"));
  sessionStorage.removeItem("reloaded");
  if (before?.campaign !== state().campaign) return false;
  const typed = new Map(before.typed);
  for (const field of fields().filter((each) => typed.has(label(each)))) {
    field[isTickable(field) ? "checked" : "value"] = typed.get(label(field));
  }
  if (before.role !== roleAtLoad || !before.ok) {
    const textContent =
      before.role === roleAtLoad ? "That page is no longer open to you." : ROLES[roleAtLoad];
    const notice = Object.assign(document.createElement("p"), { className: "notice", textContent });
    document.getElementById("messages").append(notice);
  }
  return typed.size > 0;
}
