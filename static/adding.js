// The form that adds an item is replaced by its answer, while the next item may already be typed.

const form = () => document.getElementById("add-item");
const isAdding = ({ requestConfig }) => requestConfig?.elt.id === "add-item";
let typedAhead = "";
let isAnswered = false;

// Typing on replaces what was sent, which stays there in case it never arrives.
document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (isAdding(detail)) form().elements.name.select();
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isAdding(detail) || !detail.shouldSwap) return;
  const { value } = form().elements.name;
  if (value !== detail.requestConfig.formData.get("name")) typedAhead = value;
  isAnswered = true;
});

document.addEventListener("htmx:afterSettle", () => {
  if (!isAnswered) return;
  isAnswered = false;
  const { name } = form().elements;
  // An item that came back with a question has the box until it is settled.
  if (!name.value) [name.value, typedAhead] = [typedAhead, ""];
  (form().querySelector("[aria-invalid]") ?? name).focus();
  form().querySelector(".choices")?.scrollIntoView({ block: "nearest" });
});
