// Shows the progress of long work: on its own page, or over the page that a download began on.

const PAUSE = 1_000;
const byId = (id) => document.getElementById(id);

async function fetchList() {
  const response = await fetch(byId("refresh").dataset.work);
  if (response.redirected) location.reload(); // to sign in
  const page = await response.text();
  return new DOMParser().parseFromString(page, "text/html").getElementById("work");
}

// A row that stays keeps its button, and so the keyboard's place.
function update(list, rows) {
  for (const row of [...list.children]) if (!rows.some(({ id }) => id === row.id)) row.remove();
  for (const row of rows) {
    if (byId(row.id)) byId(row.id).querySelector("label")?.replaceWith(row.querySelector("label"));
    else list.append(row);
  }
}

async function follow(list, rows) {
  const { followed } = list.dataset;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const fresh = await fetchList().catch(() => null);
    byId("offline").hidden = Boolean(fresh);
    if (!fresh) continue;
    if (followed && !fresh.querySelector(`#work-${followed}`)) return location.reload();
    update(list, [...fresh.querySelectorAll(rows)]);
    if (!list.querySelector("form")) return;
  }
}

async function showDownloads() {
  const list = Object.assign(document.createElement("div"), { className: "downloads stack" });
  list.role = "status";
  list.innerHTML = '<p class="card">The download is starting.</p>';
  document.body.append(list);
  await follow(list, "form");
  list.remove();
}

document.addEventListener("click", (event) => {
  if (event.target.closest("a[data-long]") && !document.querySelector(".downloads"))
    showDownloads();
});

if (byId("work")) follow(byId("work"), byId("work").dataset.followed ? "form" : ":scope > *");
