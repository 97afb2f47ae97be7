// The last roll. New dice tumble in.

import { h, panel, withColour } from "../dom.js";

/** @import { Throw } from "schema" */
/** @import { Screen } from "../screen.js" */

const MAX_FACES = 8;

/** @param {Throw} side */
function throwRow({ colour, name, faces, lost }) {
  const dice = faces
    .slice(0, MAX_FACES)
    .map(([text, counts]) =>
      h("span", `die ${counts ? "" : "miss"} ${text.length > 1 ? "worded" : ""}`, text),
    );
  const more = faces.length > MAX_FACES && h("span", "quiet", `+${faces.length - MAX_FACES}`);
  const loss = h("span", lost ? "lost" : "lost quiet", lost ? `−${lost}` : "0");
  const ariaLabel = `${name} rolled ${faces.map(([text]) => text).join(", ")}, and lost ${lost}`;
  return withColour(h("span", { className: "throw", role: "img", ariaLabel }, dice, more, loss), colour);
}

export function dicePanel() {
  const root = h("div", "card dice");
  const show = panel(root, (/** @type {Screen["dice"]} */ dice) => {
    if (!dice) return null;
    const [attacker, defender] = dice.sides.map(throwRow);
    return [
      attacker,
      h("span", "quiet", "v"),
      defender,
      dice.rolls > 1 && h("small", "quiet", `${dice.rolls} rolls`),
    ];
  });
  return { root, show };
}
