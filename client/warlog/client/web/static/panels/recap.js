// "Since your last turn", and the tap that skips the rerun of its moves.

import { assign, button, h, intentButton, panel } from "../dom.js";
import { lineElement } from "./feed.js";

/** @import { FeedLine } from "schema" */
/** @import { Screen, Send } from "../screen.js" */
/** @import { Locate } from "./feed.js" */

const TITLE = "Since your last turn";
const LATE_SKIP_MS = 400; // a tap this soon after the end was meant to skip

/** @param {KeyboardEvent} event */
const isForBrowser = ({ key, ctrlKey, metaKey, altKey }) => ctrlKey || metaKey || altKey || /^F\d/.test(key);

/** @param {Send} send @param {Locate} locate @param {() => void} onChange */
export function recapPanel(send, locate, onChange) {
  /** @type {Screen | undefined} */
  let screen;
  /** The viewer's own choice, for as long as its occasion lasts. */
  let choice = { occasion: "", isOpen: false };
  let [endedAt, isSkipping] = [-Infinity, false];

  const rerun = intentButton({ label: "Replay", intents: [["Do", "RERUN"]] }, send);
  const putAway = assign(
    button("✕", () => setOpen(false), "plain"),
    { ariaLabel: `Hide "${TITLE}"` },
  );
  const list = h("div", { className: "told-lines", role: "status", tabIndex: 0 });
  const draw = panel(list, (/** @type {FeedLine[]} */ lines) =>
    lines.map((line) => lineElement(line, locate)),
  );
  const heading = h("header", "", h("h2", "", TITLE), rerun, putAway);
  const root = h("section", { className: "card recap", ariaLabel: TITLE, hidden: true }, heading, list);

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    choice = { occasion: screen?.recap?.occasion ?? "", isOpen };
    onChange();
  }

  const onReturn = () => !document.hidden && screen && !screen.recap?.isOld && setOpen(true);

  /** Anywhere on the page, it skips and does nothing else. @param {Event} event */
  function skip(event) {
    if (event instanceof KeyboardEvent && isForBrowser(event)) return;
    if (event.type === "pointerdown" || event.type === "keydown") {
      isSkipping = Boolean(screen?.isRerun) || performance.now() - endedAt < LATE_SKIP_MS;
      // Without a connection the rerun cannot end, and the page must not stay dead.
      if (screen?.isRerun) isSkipping = send(["Do", "SKIP"]);
    }
    if (!isSkipping) return;
    isSkipping = event.type !== "click" && event.type !== "keydown";
    if (event.type !== "pointerdown") event.preventDefault();
    event.stopImmediatePropagation();
  }

  const SKIPPING = ["pointerdown", "keydown", "mousedown", "click"];
  for (const type of SKIPPING) addEventListener(type, skip, true);
  document.addEventListener("visibilitychange", onReturn);
  return {
    root,
    open: () => setOpen(true),
    /** @param {Screen} next */
    show(next) {
      if (screen?.isRerun && !next.isRerun) endedAt = performance.now();
      screen = next;
      const { recap } = next;
      root.hidden = !recap || !(choice.occasion === recap.occasion ? choice.isOpen : recap.isDue);
      rerun.hidden = !recap?.mayRerun;
      rerun.disabled = Boolean(next.isRerun);
      draw(recap?.lines ?? []);
    },
    close() {
      for (const type of SKIPPING) removeEventListener(type, skip, true);
      document.removeEventListener("visibilitychange", onReturn);
    },
  };
}
