// Tokens travel to their new places as the rolls come in.

const TRAVEL_TIME = 900;
const STAGGER = 70;
const LEAP = 38;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let before = new Map();

const isDrawn = ({ id }) => id === "picture" || id === "crossing";

function tokens() {
  return [...document.querySelectorAll("[data-token]")].map((token) => {
    const { e: x, f: y } = token.transform.baseVal.consolidate().matrix;
    return [token.dataset.token, { token, x, y }];
  });
}

function travel() {
  const moved = tokens().filter(([key, now]) => {
    const was = before.get(key);
    return was && (was.x !== now.x || was.y !== now.y);
  });
  const places = before;
  before = new Map(); // htmx tells of one swap several times
  moved.forEach(([key, { token, x, y }], turn) => {
    const dx = places.get(key).x - x;
    const dy = places.get(key).y - y;
    // Those who only shuffle along to make room do not leap, and nor does a climber.
    const leaps = Math.hypot(dx, dy) > LEAP && Math.abs(dx) > Math.abs(dy);
    const top = leaps ? Math.min(dy, 0) - LEAP : dy / 2;
    token.animate(
      [
        { translate: `${dx}px ${dy}px`, easing: "ease-out" },
        { translate: `${dx / 2}px ${top}px`, easing: "ease-in" },
        { translate: "0 0" },
      ],
      { duration: TRAVEL_TIME, delay: Math.min(turn * STAGGER, TRAVEL_TIME), fill: "backwards" },
    );
  });
}

document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (isDrawn(detail.target)) before = new Map(tokens());
});
document.addEventListener("htmx:oobAfterSwap", ({ detail }) => {
  if (isDrawn(detail.target) && !calm.matches) travel();
});
