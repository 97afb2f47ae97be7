// Lines of the feed or the chat. Only new ones are added, so a screen reader announces only those.

import { button, h, richText } from "../dom.js";

/** @import { FeedLine, FeedLines } from "schema" */
/** @typedef {(territories: number[]) => void} Locate Shows them on the board. */

/** With `locate`, a line that has a place is a button. @param {FeedLine} line @param {Locate} [locate] */
export function lineElement({ kind, words, places, mine, own }, locate) {
  const className = `line ${kind} ${mine ? "mine" : ""} ${own ? "own" : ""}`;
  if (!locate || !places) return h("p", className, richText(words));
  return button(h("span", "", richText(words)), () => locate(places), className);
}

/** @param {Locate} [locate] */
export function linesPanel(locate, label = "Messages") {
  // The style sheet reverses the outer column, so the browser itself keeps the newest line in view.
  const list = h("div");
  const root = h("div", { className: "card lines", role: "log", ariaLabel: label, tabIndex: 0 });
  /** @type {Map<string, { element: HTMLElement, line: FeedLine }>} */
  const rows = new Map();
  /** @type {FeedLines | undefined} */
  let shown;

  /** @param {FeedLines} lines */
  function show(lines) {
    if (lines === shown) return;
    shown = lines;
    for (const [key, { element, line }] of rows) {
      const isSame = line === lines[key] || JSON.stringify(line) === JSON.stringify(lines[key]);
      if (!isSame && rows.delete(key)) element.remove();
    }
    /** @type {HTMLElement | null} */
    let following = null;
    for (const key of Object.keys(lines).sort().reverse()) {
      const line = lines[key];
      /** @type {HTMLElement} */
      const element = rows.get(key)?.element ?? list.insertBefore(lineElement(line, locate), following);
      rows.set(key, { element, line });
      following = element;
    }
    if (rows.size === 0) list.remove();
    else if (!list.parentNode) root.append(list);
  }

  return { root, show };
}
