// Shows the progress of long work: on its own page, or under a download's link.

const PAUSE = 1_000;
let isFollowing = false;

async function fetchList(url) {
  const page = await (await fetch(url)).text();
  return new DOMParser().parseFromString(page, "text/html").getElementById("work");
}

// A row that stays keeps its button, and so the keyboard's place.
function update(list, rows) {
  for (const row of [...list.children]) if (!rows.some(({ id }) => id === row.id)) row.remove();
  for (const row of rows) {
    const shown = document.getElementById(row.id);
    if (shown) shown.querySelector("label")?.replaceWith(row.querySelector("label"));
    else list.append(row);
  }
}

async function follow(list) {
  isFollowing = true;
  const { followed } = list.dataset;
  do {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const fresh = await fetchList(document.getElementById("refresh").dataset.work).catch(() => {});
    if (!fresh) continue;
    if (followed && !fresh.querySelector(`#work-${followed}`)) return location.reload();
    const isItsPage = followed !== undefined;
    update(list, [...(isItsPage ? fresh.children : fresh.querySelectorAll("form"))]);
  } while (list.querySelector("form"));
  isFollowing = false;
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("a[data-long]") || isFollowing) return;
  const list = Object.assign(document.createElement("div"), { className: "stack" });
  target.parentElement.after(list);
  follow(list).then(() => list.remove());
});

const list = document.getElementById("work");
if (list) follow(list);
