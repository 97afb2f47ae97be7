// The top line: where the game is, and the clock.

import { h, panel, richText, withColour } from "../dom.js";

/** @import { Header } from "schema" */
/** @import { Screen } from "../screen.js" */

/** @param {Header} header */
function progress({ round, sky, steps, step, colour, mover, nextSet }) {
  const names = steps.map((name, index) => h("li", index === step ? { ariaCurrent: "step" } : "", name));
  return [
    mover && h("span", "mover", richText(mover)),
    step !== null && withColour(h("ol", "steps", names), colour),
    h(
      "span",
      "when",
      h("span", "round", round, sky && h("span", "note", ` · ${sky}`)),
      nextSet && h("span", "next-set", `Next set ${nextSet}`),
    ),
  ];
}

/** @param {HTMLElement} [menu] */
export function headerPanel(menu) {
  const [where, clock] = [h("div", "where"), h("span", { className: "clock", role: "timer" })];
  const showProgress = panel(where, progress);
  const notes = h("p", "stakes");
  const root = h("header", "top", h("h1", "brand", "WARLOG"), where, clock, menu, notes);
  return {
    root,
    /** @param {Screen} screen */
    show({ header, clock: left }) {
      showProgress(header);
      notes.textContent = header.notes.join(" · ");
      root.classList.toggle("timed", Boolean(left));
      clock.textContent = left?.text ?? "";
      clock.classList.toggle("bad", Boolean(left?.isShort));
    },
  };
}
