// The players' ratings.

import { h, link, nameLabel, panel } from "../dom.js";
import { sheet } from "../panels/forms.js";
import { lineChart } from "../replay/charts.js";

/** @import { RatedPlayer, Standings } from "schema" */
/** @import { Page } from "../screen.js" */

/**
 * No table, since a phone has no room for a whole name beside the figures. The first of them is the rating.
 * @param {RatedPlayer} player @param {Standings["columns"]} columns
 */
function ratingEntry({ name, colour, figures }, columns) {
  const pairs = figures.map((figure, index) =>
    h("div", "", h("dt", "", columns[index][0]), h("dd", "", figure)),
  );
  return h("li", "", nameLabel(name, colour), h("dl", "rating", pairs[0]), h("dl", "", pairs.slice(1)));
}

/** @param {Standings} standings */
function standingsSections({ columns, players, games, curves, duelsNote, note }) {
  const entries = players.map((player) => ratingEntry(player, columns));
  const meanings = columns.flatMap(([heading, meaning]) => [h("dt", "", heading), h("dd", "quiet", meaning)]);
  const duels = players
    .filter(({ duels }) => duels !== "")
    .map(({ name, colour, duels }) => h("p", "", nameLabel(name, colour), " ", duels));
  return [
    h("h2", "", "Standings"),
    players.length > 0 && [
      h("ol", "card ratings", entries),
      h("dl", "card meanings", meanings),
      h("div", "card", lineChart("Ratings by game", games, curves, 1000)),
    ],
    duels.length > 0 &&
      h("div", "card stack duels", h("h2", "", "Head to head"), h("p", "quiet", duelsNote), duels),
    h("p", "quiet", note),
  ];
}

/** @returns {Page} */
export function standingsPage() {
  const content = h("div", "stack");
  const draw = panel(content, standingsSections);
  return { root: sheet(content, link("All games", "/#all")), show: ({ standings }) => draw(standings) };
}
