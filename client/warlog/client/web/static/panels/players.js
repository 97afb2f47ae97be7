// The players and their figures, as small chips or as a table.

import { h, nameLabel, withColour } from "../dom.js";

/** @import { Player } from "schema" */

/** @param {Player} player */
const classesOf = ({ moving, notes }) => `${moving ? "moving" : ""} ${notes.includes("out") ? "out" : ""}`;

/** @param {string} team */
const teamTag = (team) => team && h("span", { className: "team", title: `Team ${team}` }, team);

/** @param {Player[]} players */
export function playerChips(players) {
  return players.map((player) => {
    const { name, colour, team, notes, armies, income, cards, chance } = player;
    const figures = [
      teamTag(team),
      h("b", "", armies),
      income !== "?" && h("span", "income", ` +${income}`),
      cards > 0 && h("span", "held", cards),
      chance && h("b", "odds", chance),
    ];
    const isAbsent = notes.includes("out") || notes.includes("away");
    const detail = h("span", "quiet", isAbsent ? notes[0] : figures);
    const short = players.length > 4 ? name.replace(/^Bot-/, "") : name; // or each would be cut to "Bot-…"
    return withColour(h("div", `chip ${classesOf(player)}`, nameLabel(short, colour), detail), colour);
  });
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
      notes,
    );
    const figures = columns.map((column) => h("td", "", player[column]));
    return withColour(h("tr", classesOf(player), name, figures), player.colour);
  });
  const headings = columns.map((column) => h("th", { scope: "col" }, column));
  return h("table", "standings", h("thead", "", h("tr", "", h("td"), headings)), h("tbody", "", rows));
}
