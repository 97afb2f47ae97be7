// Drops the second half of a double tap, and a tap that lands on a dialog as it opens.

const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PIXELS = 40;
const OPENING_MS = 300;
const MOST_LAG_MS = 3000;
const CONTROLS = "button, a, .backdrop, .chips";
const NEVER_TWICE = ".main, .moves *, .recap header *"; // a second Blitz would move the armies in

let last = { at: -Infinity, x: 0, y: 0, label: "" };
let openedAt = -Infinity;
let isDropping = false;

/** A territory is none, since each tap on one places an army. @param {Event} event */
function controlAt({ target }) {
  return target instanceof Element ? target.closest(CONTROLS) : null;
}

/** @param {Element} control */
const labelOf = (control) =>
  `${control.tagName} ${control.getAttribute("aria-label") ?? control.textContent}`;

/** Times are the events' own, since a busy phone handles them late. @param {PointerEvent} event */
function isUnmeant(event) {
  const control = controlAt(event);
  const isNear = Math.hypot(event.clientX - last.x, event.clientY - last.y) < DOUBLE_TAP_PIXELS;
  const isSecond = isNear && event.timeStamp - last.at < DOUBLE_TAP_MS;
  const mayRepeat = control && labelOf(control) === last.label && !control.matches(NEVER_TWICE);
  const sinceOpened = event.timeStamp - openedAt; // two clocks, which can drift apart while a phone sleeps
  return (isSecond && !mayRepeat) || (-MOST_LAG_MS < sinceOpened && sinceOpened < OPENING_MS);
}

/** @param {MouseEvent} event */
function filter(event) {
  if (event.type === "click" && event.detail === 0) return; // from a keyboard or a screen reader
  const control = controlAt(event);
  if (isDropping) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === "click" && control) {
    last = { at: event.timeStamp, x: event.clientX, y: event.clientY, label: labelOf(control) };
  }
  if (event.type === "click") isDropping = false;
}

export function noteDialogOpened() {
  openedAt = performance.now();
}

addEventListener(
  "pointerdown",
  (event) => {
    isDropping = isUnmeant(event);
    filter(event);
  },
  true,
);
addEventListener("mousedown", filter, true);
addEventListener("click", filter, true);
