// The next item may be typed before the last is answered. Whatever has not been added stays in
// the box, where several things make a list.

const SEPARATOR = ", ";
const form = () => document.getElementById("add-item");
const isAdding = ({ requestConfig }) => requestConfig?.elt.id === "add-item";
let underWay = null;

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (!isAdding(detail)) return;
  const box = form().elements.name;
  underWay = { box, sent: box.value, hasTypedOn: false };
  box.focus();
  box.select();
  form().querySelector("details").inert = true; // The answer will replace these fields.
});

document.addEventListener("input", ({ target }) => {
  if (target === underWay?.box) underWay.hasTypedOn = true;
});

function holdBack(event) {
  if (!underWay || event.target !== form()) return;
  event.preventDefault();
  event.stopPropagation();
  const { box, hasTypedOn } = underWay;
  if (hasTypedOn && !box.value.endsWith(SEPARATOR)) box.value += SEPARATOR;
}
addEventListener("submit", holdBack, { capture: true });

function sendIfEntered(box) {
  const [first, ...rest] = box.value.split(SEPARATOR);
  if (rest.length !== 1 || rest[0]) return;
  box.value = first;
  htmx.process(box.form);
  box.form.requestSubmit();
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!isAdding(detail)) return;
  const { box: oldBox, sent, hasTypedOn } = underWay;
  underWay = null;
  const box = form().elements.name;
  const notAdded = box === oldBox ? sent : box.value;
  const ahead = hasTypedOn ? oldBox.value : "";
  box.value = [notAdded, ahead].filter(Boolean).join(SEPARATOR);
  box.setSelectionRange(box.value.length, box.value.length);
  form().querySelector("details").inert = false;

  const choices = form().querySelector(".choices");
  if (ahead) {
    choices?.remove(); // A choice would take the place of the whole list.
    box.focus();
    if (!notAdded) sendIfEntered(box);
  } else {
    (form().querySelector("[aria-invalid]") ?? box).focus();
    choices?.scrollIntoView({ block: "nearest" });
  }
});
