// What a television shows round the map, in few words and large type.

import { h, nameLabel, richText, withColour } from "../dom.js";
import { die } from "../panels/dice.js";
import { outNote } from "../panels/players.js";

/** @import { FeedLine, Header, Player, Throw } from "schema" */
/** @import { Screen } from "../screen.js" */

const MAX_FACES = 4;
const LINE_LETTERS = 55;
const LONG_NAME = 12; // a longer one is in smaller type

/** @param {Header} header @param {Screen["clock"]} clock */
export function statusLines({ round, sky, steps, step, mover, notes }, clock) {
  // What spectators may see is no matter here: a television sees only what every player does.
  const fog = notes.includes("Spectators are in the fog too") && "Fog: see your phone";
  const stakes = [sky, fog, ...notes.filter((note) => !note.startsWith("Spectators"))].filter(Boolean);
  return [
    h("span", "quiet", round),
    mover && h("span", "", richText(mover)),
    step !== null && h("b", "", steps[step]),
    clock && h("b", `tv-clock ${clock.isShort ? "bad" : "note"}`, clock.text),
    stakes.length > 0 && h("small", "note", stakes.join(" · ")),
  ];
}

/** @param {Player[]} players */
export function playerRows(players) {
  return players.map((player) => {
    const { name, colour, team, moving, notes, hints, armies, income, cards, chance } = player;
    const isOut = notes.includes("out");
    const note = outNote(player) ?? notes[0]?.replace("a bot stands in", "bot");
    const figures = [
      h("b", "", armies),
      income !== "?" && h("span", "", `+${income}`),
      cards > 0 && h("span", "tv-cards", cards),
    ];
    const row = h(
      "li",
      { className: isOut ? "tv-out" : "", ariaCurrent: moving ? "true" : null },
      h(
        "p",
        name.length > LONG_NAME ? "tv-long" : "",
        team && h("span", "team", team),
        nameLabel(name, colour),
      ),
      h(
        "p",
        "tv-figures",
        !isOut && figures,
        h("span", `tv-notes ${note ? "bad" : "note"}`, note ?? (hints && "hints")),
        !isOut && h("b", "tv-chance", chance),
      ),
    );
    return withColour(row, colour);
  });
}

/** A number stays on the line of the word before it. @param {Screen["prompt"]["words"]} words */
export function moveLine(words) {
  const tied = words.map((piece) =>
    typeof piece === "string" ? piece.replace(/ (?=\d)/g, "\u00a0") : piece,
  );
  return h("span", "", richText(tied));
}

/** @param {Throw} side */
function throwRow({ colour, name, faces, lost }) {
  const dice = faces.slice(0, MAX_FACES).map(die);
  const more = faces.length > MAX_FACES && h("small", "quiet", `+${faces.length - MAX_FACES}`);
  const row = h(
    "div",
    "tv-throw",
    nameLabel(name, colour),
    h("p", "", dice, more, lost > 0 && h("b", "", `−${lost}`)),
  );
  return withColour(row, colour);
}

/** @param {Screen["dice"]} dice */
export function diceRows(dice) {
  return dice && [...dice.sides.map(throwRow), h("small", "quiet", dice.caption)];
}

/** The last that was said, and the line before it if the last leaves room. @param {FeedLine[]} said */
export function talkLines(said) {
  const lines = said.map(({ words }) => h("p", "", richText(words)));
  const isShort = (lines[lines.length - 1]?.textContent ?? "").length <= LINE_LETTERS;
  return lines.slice(isShort ? -2 : -1);
}
