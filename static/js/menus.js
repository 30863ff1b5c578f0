// A menu is a <details>, which would stay open until its own button was pressed again.

const MARGIN = 8;
const openMenus = () => document.querySelectorAll(".menu[open]");

function close(menu) {
  if (menu.contains(document.activeElement)) menu.firstElementChild.focus({ preventScroll: true });
  menu.open = false;
}

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) if (!menu.firstElementChild.contains(target)) close(menu);
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") for (const menu of openMenus()) close(menu);
});

function bringOnScreen(menu) {
  const list = menu.lastElementChild;
  list.style.translate = "";
  const { left, right } = list.getBoundingClientRect();
  const shift = Math.max(MARGIN - left, 0) + Math.min(innerWidth - MARGIN - right, 0);
  list.style.translate = `${shift}px`;
  if (menu.matches(":focus-within")) list.scrollIntoView({ block: "nearest" });
}

document.addEventListener(
  "toggle",
  ({ target }) => target.matches(".menu[open]") && bringOnScreen(target),
  { capture: true },
);
