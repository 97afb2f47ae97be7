// How the game ended, what the audit found, and what can come next.

import { button, h, intentButton, link, panel, richText, withColour } from "../dom.js";
import { backToReview } from "./comparison.js";
import { openDialog } from "./dialogs.js";

/** @import { Results } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

/** The rows bring their own numbers, since level players share one. @param {Results["ranking"]} ranking */
export function placeList(ranking) {
  const rows = ranking.map(([who, fate]) => h("li", "", richText(who), " ", richText(fate)));
  return h("ol", "places", rows);
}

/** @param {Results} results */
export function resultsCard({ title, colour, summary, comparison, ranking, proof }) {
  const banner = h("p", "banner", title);
  return h(
    "div",
    "stack results",
    colour === null ? banner : withColour(banner, colour),
    h("p", "", richText(summary)),
    comparison && h("p", "note", comparison),
    placeList(ranking),
    proof.map((line) => h("p", "", richText(line))),
  );
}

/** @param {Results} results @param {Send} send */
function rematchButtons({ rematch, changedRematch }, send) {
  const main = rematch && intentButton(rematch, send, "main");
  return changedRematch ? h("div", "row wraps", main, intentButton(changedRematch, send)) : main;
}

/** It opens when the game ends, and again whenever it is asked for. @param {Send} send */
export function resultsDialog(send) {
  const content = h("div", "stack");
  const draw = panel(
    content,
    (
      /** @type {Results} */ results,
      /** @type {string} */ game,
      isSeated = false,
      /** @type {string=} */ parent,
    ) => [
      resultsCard(results),
      h(
        "div",
        "stack ways-on",
        parent && backToReview(parent, "main"),
        isSeated
          ? rematchButtons(results, send)
          : results.next && link("Watch the rematch", `/watch/${results.next}`, "main"),
        results.isLeftOut && link("Ask for a seat", `/play/${results.next}`),
        h(
          "div",
          "row wraps",
          link(parent ? "Review this try" : "Review", `/watch/${game}#review`),
          link("Replay", `/watch/${game}#replay`),
          isSeated ? button("Leave", () => send(["Do", "LEAVE"])) : link("Leave", "/#all"),
        ),
      ),
      results.leavingNote && h("small", "quiet", results.leavingNote),
    ],
  );
  /** @type {Screen["resultsAsked"]} */
  let asked;
  let close = () => {};
  return {
    /** @param {Screen} screen */
    show({ results, resultsAsked, about, seated, secondTry }) {
      if (!results) return;
      draw(results, about.game, Boolean(seated), secondTry?.parent);
      if (resultsAsked === asked) return;
      asked = resultsAsked;
      close();
      close = openDialog("Game over", () => content);
    },
    close: () => close(),
  };
}
