// Line charts, and the timeline's graph.

import { COLOURS, MARK_PATHS, svgShape } from "../board/palette.js";
import { h } from "../dom.js";

/** @import { Curve, Shares } from "schema" */
/** @import { Screen } from "../screen.js" */

const [WIDTH, HEIGHT, LEFT, EDGE, BELOW] = [340, 150, 48, 10, 20];
const MARK_GAP = 10;

/** Up to five round numbers that span these. @param {number} least @param {number} most */
function ticks(least, most) {
  const rough = Math.max(1, (most - least) / 4);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  return Array.from(
    { length: Math.max(2, Math.ceil(most / step) - first + 1) },
    (_, n) => (first + n) * step,
  );
}

/** @param {number} value @param {number} x @param {number} y @param {string} anchor */
function label(value, x, y, anchor) {
  const text = svgShape("text", { x, y, "text-anchor": anchor });
  text.textContent = value.toLocaleString("en", { notation: value < 10000 ? "standard" : "compact" });
  return text;
}

/** Each curve ends in its player's mark. @param {string} title @param {number[]} rounds @param {Curve[]} curves */
export function lineChart(title, rounds, curves, base = 0) {
  const all = curves.flatMap(({ values }) => values);
  const levels = ticks(
    all.reduce((a, b) => Math.min(a, b), base),
    all.reduce((a, b) => Math.max(a, b), base),
  );
  const [low, high, first, last] = [
    levels[0],
    levels[levels.length - 1],
    rounds[0],
    rounds[rounds.length - 1],
  ];
  const x = (/** @type {number} */ round) =>
    LEFT + ((round - first) / (last - first)) * (WIDTH - LEFT - EDGE);
  const y = (/** @type {number} */ value) => EDGE + ((high - value) / (high - low)) * (HEIGHT - EDGE - BELOW);
  const grid = levels.flatMap((level) => [
    svgShape("path", { d: `M${LEFT} ${y(level)}H${WIDTH - EDGE}`, class: level ? "level" : "level zero" }),
    label(level, LEFT - 6, y(level) + 4, "end"),
  ]);
  const along = ticks(first, last).filter((round) => first <= round && round <= last);
  /** @type {number[][]} */
  const ends = [];
  const lines = curves.flatMap(({ colour, values }) => {
    const points = values.map((value, index) => [x(rounds[index]), y(value)]);
    let [endX, endY] = points[points.length - 1];
    // Curves that end level have their marks side by side.
    while (ends.some(([atX, atY]) => Math.hypot(atX - endX, atY - endY) < MARK_GAP)) endX -= MARK_GAP;
    ends.push([endX, endY]);
    const transform = `translate(${endX - 6} ${endY - 6})`;
    return [
      svgShape("polyline", { points: points.join(" "), stroke: COLOURS[colour] }),
      svgShape("path", { d: MARK_PATHS[colour], fill: COLOURS[colour], transform }),
    ];
  });
  const shapes = [...grid, ...along.map((round) => label(round, x(round), HEIGHT - 3, "middle")), ...lines];
  const picture = svgShape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    shapes,
  );
  return h("figure", "chart", h("figcaption", "", title), picture);
}

/**
 * Each player's share, one on top of another.
 * @param {Shares} shares @param {Screen["sides"]} sides @param {number} first @param {number} last
 */
export function shareGraph(shares, sides, first, last) {
  const [stops, rows] = [Object.keys(shares).map(Number), Object.values(shares)];
  // Extend the first and last values to the edges.
  const [places, all] = [
    [first, ...stops, last],
    [rows[0], ...rows, rows[rows.length - 1]],
  ];
  let above = places.map(() => 0);
  const bands = (rows[0] ?? []).map((_, seat) => {
    const below = above.map((share, index) => share + all[index][seat]);
    const edge = (/** @type {number[]} */ heights) => heights.map((height, index) => [places[index], height]);
    const points = [...edge(above), ...edge(below).reverse()].join(" ");
    above = below;
    return svgShape("polygon", { points, fill: COLOURS[sides[seat]?.colour ?? seat] });
  });
  const viewBox = `${first} 0 ${Math.max(1, last - first)} 1`;
  return svgShape("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": "true" }, bands);
}
