// The chance of each target, and the histogram of survivors.

import { h, intentButton, nameLabel } from "../dom.js";

/** @import { AttackOdds } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

/** @param {AttackOdds} chances */
export function histogram({ lose, bars }) {
  // A tall bar for losing is clipped, so that the other bars stay readable.
  const tallest = Math.max(lose / 3, ...bars.map(([, chance]) => chance)) || 1;
  const bar = (/** @type {string | number} */ label, /** @type {number} */ chance, className = "") => {
    const column = h("i");
    column.style.height = `${Math.min(100, (100 * chance) / tallest)}%`;
    return h("div", className, h("div", "", column), h("small", "", label));
  };
  const properties = { className: "histogram", role: "img", ariaLabel: "How many armies survive" };
  return h(
    "div",
    properties,
    bar("lose", lose, "lose"),
    bars.map(([left, chance]) => bar(left, chance)),
  );
}

/** @param {Screen["odds"]} odds @param {Send} send */
export function targetRows(odds, send) {
  return (odds?.rows ?? []).map(({ name, colour, armies, chance, intents }) => {
    const row = intentButton({ label: "", intents }, send, "plain");
    row.append(
      colour === null ? name : nameLabel(name, colour),
      h("span", "quiet", armies),
      h("b", "", chance),
    );
    return row;
  });
}
