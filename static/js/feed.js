// Puts the lines that the server sends into the table's feed, each in its place.

const LINES = 20;
const byId = (id) => document.getElementById(id);
const seqOf = (line) => Number(line.dataset.seq);
const list = () => document.querySelector("#feed ol");

function place(line, isOlder) {
  const next = [...list().children].find((each) => seqOf(each) <= seqOf(line));
  if (next && seqOf(next) === seqOf(line)) next.replaceWith(line);
  else if (next) next.before(line);
  // A change to a roll from further back is there when that one is asked for.
  else if (isOlder || byId("older").hidden) list().append(line);
}

function takeIn(sent) {
  const isOlder = sent.dataset.part === "older";
  // A page that began further back shows nothing newer.
  const end = Number(new URLSearchParams(location.search).get("before")) || Infinity;
  const lines = [...sent.querySelectorAll("li")].filter((line) => seqOf(line) < end);
  for (const line of lines) place(line, isOlder);
  if (isOlder) {
    byId("older").hidden = !("hasOlder" in sent.dataset);
    lines[0]?.querySelector("a").focus({ preventScroll: true });
  }
  while (list().children.length > LINES && !("isExtended" in list().dataset)) {
    list().lastElementChild.remove();
    byId("older").hidden = false;
  }
  sent.replaceChildren();
}

if (byId("feed")) {
  document.addEventListener("htmx:oobAfterSwap", () => {
    if (byId("more-rolls").firstElementChild) takeIn(byId("more-rolls"));
  });
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.id !== "older") return;
    // From now, or a roll that arrived meanwhile would push out the line that these follow.
    list().dataset.isExtended = "";
    detail.formData.set("before", seqOf(list().lastElementChild));
  });
}
