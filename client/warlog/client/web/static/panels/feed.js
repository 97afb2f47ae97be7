// Lines of the feed or the chat. Only new ones are added, so a screen reader announces only those.

import { h, richText } from "../dom.js";

/** @import { FeedLines } from "schema" */

export function linesPanel() {
  const root = h("div", { className: "card lines", role: "log" });
  /** @type {Map<string, { element: HTMLElement, drawn: string }>} */
  const rows = new Map();
  /** @type {FeedLines | undefined} */
  let shown;

  /** @param {FeedLines} lines */
  function show(lines) {
    if (lines === shown) return;
    shown = lines;
    const atEnd = root.scrollHeight - root.scrollTop - root.clientHeight < 40;
    for (const [key, { element, drawn }] of rows) {
      if (JSON.stringify(lines[key]) !== drawn && rows.delete(key)) element.remove();
    }
    /** @type {HTMLElement | null} */
    let following = null;
    for (const key of Object.keys(lines).sort().reverse()) {
      const line = lines[key];
      /** @type {HTMLElement} */
      const element =
        rows.get(key)?.element ?? root.insertBefore(h("p", line.kind, richText(line.words)), following);
      rows.set(key, { element, drawn: JSON.stringify(line) });
      following = element;
    }
    if (atEnd) root.scrollTop = root.scrollHeight;
  }

  // A hidden element cannot scroll, so it scrolls again when it is shown.
  new ResizeObserver(() => root.scrollTo(0, root.scrollHeight)).observe(root);
  return { root, show };
}
