// The report of a finished game, and its key moments.

import { mark } from "../board/palette.js";
import { button, h, nameLabel } from "../dom.js";
import { placeList } from "../panels/results.js";
import { lineChart } from "./charts.js";

/** @import { Moment, ReplayOutline, Report } from "schema" */

/** @param {Moment[]} moments @param {(frame: number) => void} goTo */
export function momentList(moments, goTo) {
  if (moments.length === 0) return h("p", "quiet", "Nothing stood out in this game.");
  return moments.map(({ frame, round, colour, text }) => {
    const when = h("small", "quiet", colour !== null && mark(colour), ` Round ${round}`);
    return button([when, text], () => goTo(frame), "moment");
  });
}

/** @param {Report} report */
function faceTable({ faceNames, faces }) {
  const headings = faceNames.map((name) => h("th", { scope: "col" }, name));
  const rows = faces.map(({ name, colour, counts }) => {
    const cells = counts.map((times) => h("td", "", times));
    return h("tr", "", h("th", { scope: "row" }, nameLabel(name, colour)), cells);
  });
  const head = h("thead", "", h("tr", "", h("th", { scope: "col" }, "player"), headings));
  const frame = { className: "face-counts", role: "group", ariaLabel: "Faces", tabIndex: 0 };
  return h("div", frame, h("table", "", head, h("tbody", "", rows)));
}

/** @param {ReplayOutline} outline @param {HTMLElement} story */
export function reportSheet({ result, ranking, audit, report }, story) {
  const legend = report.players.map(({ name, colour }) => nameLabel(name, colour));
  const charts = report.charts.map(({ title, curves }) => lineChart(title, report.rounds, curves));
  return h(
    "div",
    "stack report results",
    h("p", "note strong", result),
    placeList(ranking),
    story,
    charts.length > 0 && [h("p", "legend", legend), h("div", "charts", charts)],
    h("h3", "", "Dice"),
    report.dice.map(({ colour, armies, text }) =>
      h("p", "dice-total", nameLabel(armies, colour), h("span", "", text)),
    ),
    h("p", "quiet", report.diceNote),
    h("h3", "", "Faces"),
    h("p", "", report.fairness),
    faceTable(report),
    h("h3", "", "Audit"),
    h("p", audit.ok === null ? "" : audit.ok ? "good" : "bad", audit.verdict),
    audit.ok !== null &&
      h(
        "p",
        "quiet",
        "The computer that made this page ran it.",
        audit.fingerprint !== "" && [" Fingerprint: ", h("span", "note", audit.fingerprint)],
      ),
  );
}
