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
  const lines = [...sent.querySelectorAll("li")];
  for (const line of lines) place(line, isOlder);
  if (isOlder) {
    list().dataset.isExtended = "";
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
    if (detail.elt.id === "older") detail.formData.set("before", seqOf(list().lastElementChild));
  });
}
