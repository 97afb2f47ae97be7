// How a second try compared with the first, and the way back to the review.

import { button, h, link } from "../dom.js";

/** @import { Screen } from "../screen.js" */

/** @param {string} game */
export function backToReview(game, className = "") {
  const back = link("Back to the review", `/watch/${game}#review`, className);
  back.dataset.back = "";
  return back;
}

/** @param {() => void} onChange */
export function comparisonPanel(onChange) {
  let isPutAway = false;
  function putAway() {
    isPutAway = true;
    onChange();
  }
  const text = h("p", { role: "status" });
  const ways = h("div", "row", button("Play on", putAway));
  const root = h(
    "section",
    { className: "card comparison", ariaLabel: "Second try", hidden: true },
    text,
    ways,
  );
  return {
    root,
    putAway,
    /** @param {Screen} screen */
    show({ secondTry }) {
      root.hidden = isPutAway || !secondTry?.isDue;
      if (!secondTry?.text || text.textContent) return;
      text.textContent = secondTry.text;
      if (secondTry.parent) ways.prepend(backToReview(secondTry.parent));
    },
  };
}
