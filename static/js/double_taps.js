// The second half of a double tap does nothing.

const DOUBLE_TAP = 450;
// Nobody means to tap again this soon on something else, or while a page is on its way.
const SLOW_DOUBLE_TAP = 1_000;
const TIME_TO_READ = 700;
const DOWNLOAD_START = 3_000;
const FINGER_WIDTH = 20;
// Each of these acts at once, and may go away or leave another in its place. A stepper counts taps.
const ACTS_IN_PLACE = `button[form]:not([data-stepper]), [data-dismiss], a[data-tally],
  #tally-dialog, #tally-dialog button, #entered button, #add-item .choices button`;

function describe({ target, clientX: x, clientY: y, detail }) {
  const control = target.closest("a, button") ?? target;
  // A control that was drawn again is another element, but does the same.
  const action = `${control.formAction} ${control.value}`;
  return { control, action, x, y, isKey: !detail, time: Date.now() };
}

function isSecondHalf(tap, first) {
  const { control } = tap;
  const delay = tap.time - first.time;
  if (first.link) return control === first.link && delay < DOWNLOAD_START;
  if (first.form)
    return control.type === "submit" && control.form === first.form && delay < SLOW_DOUBLE_TAP;
  const isSameSpot = !tap.isKey && Math.hypot(tap.x - first.x, tap.y - first.y) < FINGER_WIDTH;
  if (tap.action === first.action) return isSameSpot && delay < DOUBLE_TAP;
  // On a slow line, it is the answer that slides another control under the finger.
  const hasJustMoved = tap.time - first.answeredAt < TIME_TO_READ;
  return isSameSpot && (delay < SLOW_DOUBLE_TAP || hasJustMoved);
}

let first, hasBeenTapped, isSecondTouch;
addEventListener("pageshow", () => (first = undefined));
addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (first && detail.requestConfig.verb === "post") first.answeredAt ??= Date.now();
});
addEventListener(
  "click",
  (event) => {
    const tap = describe(event);
    // The browser goes on counting taps when the first was on the page before this one.
    const beganElsewhere = event.detail > 1 && !hasBeenTapped;
    hasBeenTapped = true;
    if (beganElsewhere || (first && isSecondHalf(tap, first))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (tap.control.matches("a[data-long]")) first = { link: tap.control, time: tap.time };
    else if (!tap.isKey && tap.control.matches(ACTS_IN_PLACE)) first = tap;
  },
  { capture: true },
);

// Sending it again would cancel the first answer, which may be the only one to show a token.
addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (form.elements.form_key && !defaultPrevented) first = { form, time: Date.now() };
});

// A tap outside a dialog closes it before there is any click to stop.
addEventListener("pointerdown", (event) => {
  isSecondTouch = first && isSecondHalf({ ...describe(event), isKey: false }, first);
});
addEventListener("keydown", () => (isSecondTouch = false));
addEventListener("cancel", (event) => isSecondTouch && event.preventDefault(), { capture: true });
