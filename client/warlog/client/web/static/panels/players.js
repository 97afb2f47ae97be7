// The players and their figures, as small chips or as a table.

import { h, nameLabel, panel, withColour } from "../dom.js";

/** @import { Player } from "schema" */
/** @import { Screen } from "../screen.js" */

/** @param {Player} player */
const classesOf = ({ moving, notes }) => `${moving ? "moving" : ""} ${notes.includes("out") ? "out" : ""}`;

/** @param {string} team */
const teamTag = (team) => team && h("span", { className: "team", title: `Team ${team}` }, team);

/** Where little can be said of a player who is out. @param {Player} player */
export const outNote = ({ notes }) => ["resigned", "out"].find((note) => notes.includes(note));

/** @param {Player[]} players */
function playerChips(players) {
  return players.map((player) => {
    const { name, colour, team, notes, hints, armies, income, cards, chance } = player;
    const figures = [
      hints && h("span", { className: "hinted", role: "img", ariaLabel: "has hints" }, "i"),
      teamTag(team),
      h("b", "", armies),
      income !== "?" && h("span", "income", ` +${income}`),
      cards > 0 && h("span", "held", cards),
      chance && h("b", "odds", chance),
    ];
    const detail = h("span", "figures quiet", outNote(player) ?? figures);
    const absence = notes.includes("away") ? "away" : notes.includes("a bot stands in") && "bot";
    const short = players.length > 4 ? name.replace(/^Bot-/, "") : name; // or each would be cut to "Bot-…"
    return withColour(
      h(
        "div",
        `chip ${classesOf(player)}`,
        nameLabel(short, colour),
        detail,
        absence && h("small", "absence", absence),
      ),
      colour,
    );
  });
}

/** A strip of chips. @param {() => void} onclick */
export function chipsPanel(onclick) {
  const root = h("div", { className: "chips", role: "group", ariaLabel: "Players", tabIndex: 0, onclick });
  const draw = panel(root, playerChips);
  return {
    root,
    /** @param {Screen} screen */
    show({ players }) {
      root.classList.toggle("many", players.length > 5);
      root.classList.toggle("in-pairs", players.length > 6 || players.some(({ chance }) => chance));
      draw(players);
    },
  };
}

/** @param {Player[]} players */
export function playerTable(players) {
  /** @type {("land" | "armies" | "income" | "cards" | "chance")[]} */
  const columns = ["land", "armies", "income", "cards"];
  if (players.some(({ chance }) => chance)) columns.push("chance");
  const rows = players.map((player) => {
    const notes = player.notes.length > 0 && h("small", "bad", ` ${player.notes.join(", ")}`);
    const name = h(
      "th",
      { scope: "row" },
      teamTag(player.team),
      nameLabel(player.name, player.colour),
      player.role && h("small", "quiet", ` ${player.role}`),
      player.hints && h("small", "note", " hints"),
      notes,
    );
    const figures = columns.map((column) => h("td", "", player[column]));
    return withColour(h("tr", classesOf(player), name, figures), player.colour);
  });
  const headings = columns.map((column) => h("th", { scope: "col" }, column));
  const table = h(
    "table",
    "standings",
    h("thead", "", h("tr", "", h("th", { scope: "col", className: "first" }, "player"), headings)),
    h("tbody", "", rows),
  );
  return h(
    "div",
    { className: "totals", role: "group", ariaLabel: "The players' totals", tabIndex: 0 },
    table,
  );
}
