// A menu is a <details>, which would stay open until its own button was pressed again.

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

document.addEventListener(
  "toggle",
  ({ target }) =>
    target.matches(".menu[open]:focus-within") &&
    target.lastElementChild.scrollIntoView({ block: "nearest" }),
  { capture: true },
);
