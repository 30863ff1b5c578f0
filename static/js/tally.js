// Changing a number in place. Its link leads to a page with the same form, for use without this.

const dialog = document.getElementById("tally-dialog");
const form = document.getElementById("tally");
const fault = form?.querySelector(".notice");
let submit; // the last since it was opened. An answer to any other is not about what is now typed.
const isCurrent = ({ requestConfig }) => requestConfig.triggeringEvent === submit;

function show({ dataset }) {
  const number = Number(dataset.tally).toLocaleString("en-US");
  form.querySelector("label").textContent = `${dataset.name}: ${number}`;
  form.elements.was.value = dataset.tally;
}

function open(link) {
  const words = (link.dataset.steps ?? "Take Add").split(" ");
  for (const [place, button] of form.querySelectorAll(".large").entries())
    button.textContent = words[place];
  form.setAttribute("hx-post", link.getAttribute("href"));
  form.elements.amount.value = fault.textContent = "";
  submit = undefined;
  show(link);
  dialog.showModal();
  form.elements.amount.focus();
}

// The dialog covers the page's own notices, so it shows a failure itself.
function showFailure(event) {
  if (!(dialog.open && isCurrent(event.detail))) return;
  const { xhr } = event.detail;
  const isExplained = xhr.getResponseHeader("Content-Type") === "application/json";
  fault.textContent = isExplained
    ? JSON.parse(xhr.responseText).detail
    : "The server could not be reached. Try again: it will not be done twice.";
  event.stopPropagation();
  const link = document.querySelector(`[href="${form.getAttribute("hx-post")}"][data-tally]`);
  if (link) show(link);
}

if (form) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-tally]");
    if (!link) return;
    event.preventDefault();
    open(link);
  });
  form.addEventListener("submit", (event) => (submit = event));
  form.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.status < 400 && isCurrent(detail)) dialog.close();
  });
  for (const failure of ["responseError", "sendError", "timeout"])
    form.addEventListener(`htmx:${failure}`, showFailure);
}
