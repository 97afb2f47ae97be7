// The last roll, with whose dice they are. New dice tumble in.

import { h, nameLabel, panel, withColour } from "../dom.js";

/** @import { Throw } from "schema" */
/** @import { Screen } from "../screen.js" */

const MAX_FACES = 8;

/** @param {Throw["faces"][number]} face */
export function die([text, counts]) {
  return h("span", `die ${counts ? "" : "miss"} ${text.length > 1 ? "worded" : ""}`, text);
}

/** @param {Throw} side */
function throwRow({ colour, name, faces, lost }) {
  const dice = faces.slice(0, MAX_FACES).map(die);
  const more = faces.length > MAX_FACES && h("span", "quiet", `+${faces.length - MAX_FACES}`);
  const loss = lost > 0 && h("span", "lost", `−${lost}`);
  const ariaLabel = `${name} rolled ${faces.map(([text]) => text).join(", ")}, and lost ${lost}`;
  const row = h(
    "span",
    { className: "throw", role: "img", ariaLabel },
    nameLabel(name, colour),
    dice,
    more,
    loss,
  );
  return withColour(row, colour);
}

export function dicePanel(className = "") {
  const root = h("div", `card dice ${className}`);
  const show = panel(root, (/** @type {Screen["dice"]} */ dice) => {
    if (!dice) return null;
    const [attacker, defender] = dice.sides.map(throwRow);
    return [attacker, h("span", "quiet", "v"), defender, h("small", "quiet", dice.caption)];
  });
  return { root, show };
}
