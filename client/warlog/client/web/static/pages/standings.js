// The players' ratings.

import { h, link, nameLabel, panel } from "../dom.js";
import { sheet } from "../panels/forms.js";
import { lineChart } from "../replay/charts.js";

/** @import { Standings } from "schema" */
/** @import { Page } from "../screen.js" */

/** @param {Standings} standings */
function standingsSections({ headings, players, games, curves, note }) {
  const titles = headings.map((heading) => h("th", { scope: "col" }, heading));
  const rows = players.map(({ name, colour, figures }) => {
    const cells = figures.map((figure) => h("td", "", figure));
    return h("tr", "", h("th", { scope: "row" }, nameLabel(name, colour)), cells);
  });
  const table = h("table", "standings", h("thead", "", h("tr", "", h("td"), titles)), h("tbody", "", rows));
  const duels = players.map(({ name, colour, duels }) => h("p", "", nameLabel(name, colour), " ", duels));
  return [
    h("h2", "", "Standings"),
    players.length > 0 && [
      h("div", "card ratings", table),
      h("div", "card", lineChart("Ratings by game", games, curves, 1000)),
      h("div", "card stack", h("h2", "", "Head to head"), duels),
    ],
    h("p", "quiet", note),
  ];
}

/** @returns {Page} */
export function standingsPage() {
  const content = h("div", "stack");
  const draw = panel(content, standingsSections);
  return { root: sheet(content, link("All games", "/#all")), show: ({ standings }) => draw(standings) };
}
