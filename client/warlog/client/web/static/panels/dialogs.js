// Modal dialogs.

import { assign, button, h } from "../dom.js";
import { noteDialogOpened } from "../taps.js";

/** @import { Child } from "../dom.js" */

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex]";

/** The topmost is last. @type {{ dialog: HTMLElement, close(): void, dismiss(): void }[]} */
const opened = [];

let announceOpening = () => {};

export const isDialogOpen = () => opened.length > 0;

/** @param {() => void} listener */
export function onDialogOpened(listener) {
  announceOpening = listener;
}

/** Returns whether there was one. */
export function dismissTopDialog() {
  const top = opened[opened.length - 1];
  top?.dismiss();
  return Boolean(top);
}

/**
 * Returns a function that closes it. `dismissed` is called if the viewer closes it.
 * It is no `<dialog>`, which iOS before 15.4 and Firefox before 98 lack.
 * @param {string} title @param {(close: () => void) => Child | Child[]} content
 */
export function openDialog(title, content, dismissed = () => {}) {
  const opener = document.activeElement;
  const dialog = h("div", { className: "dialog", role: "dialog", ariaModal: "true", ariaLabel: title });
  const backdrop = h("div", "backdrop", dialog);
  const entry = { dialog, close, dismiss };
  // Android's Back then needs no entry in the history, which Chrome skips if it was made without a tap.
  const watcher =
    "CloseWatcher" in window ? Object.assign(new CloseWatcher(), { onclose: dismiss }) : undefined;

  function close() {
    if (!opened.includes(entry)) return;
    const wasOnTop = opened[opened.length - 1] === entry;
    opened.splice(opened.indexOf(entry), 1);
    backdrop.remove();
    watcher?.destroy();
    if (wasOnTop && (opener instanceof HTMLElement || opener instanceof SVGElement)) {
      opener.focus({ preventScroll: true });
    }
  }
  function dismiss() {
    close();
    dismissed();
  }

  // A drag that only ends on the backdrop, as when selecting text, is no tap on it.
  let isPressed = false;
  backdrop.addEventListener("pointerdown", ({ target }) => {
    isPressed = target === backdrop;
  });
  backdrop.addEventListener("click", ({ target }) => isPressed && target === backdrop && dismiss());

  const cross = assign(button("✕", dismiss, "plain"), { ariaLabel: "Close" });
  dialog.append(h("div", "stack", h("header", "", h("h2", "", title), cross), content(close)));
  dialog.tabIndex = -1;
  opened.push(entry);
  document.body.append(backdrop);
  /** @type {HTMLElement} */ (dialog.querySelector("[autofocus]") ?? dialog).focus();
  noteDialogOpened();
  announceOpening();
  return close;
}

/** A button that closes its dialog first. @param {string} label @param {() => void} close @param {() => void} then */
export function menuItem(label, close, then) {
  return button(label, () => {
    close();
    then();
  });
}

export function closeDialogs() {
  for (const { close } of [...opened].reverse()) close();
}

/** Tab goes round the dialog and the banners. @param {HTMLElement} dialog @param {number} step */
function moveFocus(dialog, step) {
  const stops = [dialog, ...document.querySelectorAll(".banners")]
    .flatMap((part) => [.../** @type {NodeListOf<HTMLElement>} */ (part.querySelectorAll(FOCUSABLE))])
    .filter((each) => each.tabIndex >= 0);
  if (step < 0) stops.reverse();
  const next = stops.indexOf(/** @type {HTMLElement} */ (document.activeElement)) + 1;
  for (const stop of [...stops.slice(next), ...stops.slice(0, next)]) {
    stop.focus(); // what is hidden or disabled does not take it
    if (document.activeElement === stop) return;
  }
}

addEventListener(
  "keydown",
  (event) => {
    const top = opened[opened.length - 1];
    if (!top || event.isComposing || !["Escape", "Tab"].includes(event.key)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === "Escape") top.dismiss();
    else moveFocus(top.dialog, event.shiftKey ? -1 : 1);
  },
  true,
);
addEventListener("focusin", ({ target }) => {
  const top = opened[opened.length - 1]?.dialog;
  if (top && target instanceof Element && !top.contains(target) && !target.closest(".banners")) top.focus();
});

/** @param {() => [string, string][]} rules */
export function rulesButton(rules, className = "") {
  const paragraphs = () => rules().map(([title, text]) => h("p", "", h("b", "note", `${title} `), text));
  return button("Rules", () => openDialog("The rules of this game", paragraphs), className);
}
