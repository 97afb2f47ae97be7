// The terminal's colours and marks, so that a player looks the same everywhere.

/** By colour: eight players, the neutral, and land that nobody has claimed. */
export const COLOURS = [
  "#fd720f",
  "#4d99ff",
  "#fde16d",
  "#00c083",
  "#dcacff",
  "#c0cdc4",
  "#fb69bf",
  "#abedff",
  "#a8a050",
  "#ffffe2",
];

export const UNCLAIMED = COLOURS.length - 1;

/** The same colours dimmed, and then those that only continents have. Blending with the sea would look muddy. */
const DIMMED = [
  "#aa3d00",
  "#0058b5",
  "#b49f4a",
  "#007b5e",
  "#9571b3",
  "#8c938f",
  "#a72d84",
  "#73abbd",
  "#686738",
  "#bdbca7",
];
const HUES = [
  ...COLOURS.map((plain, colour) => ({ plain, dim: DIMMED[colour] })),
  { plain: "#9ccc5a", dim: "#578a35" },
  { plain: "#f0ac54", dim: "#b06c26" },
];
const CONTINENT_HUES = [2, 0, 1, 4, 3, 6, 10, 11, 7, 8, 5];

export const BOARD_INK = "#0b111b";
export const BOARD_KEY = "#ffd98a";
export const BOARD_PAPER = "#fffbea";
export const BOARD_LOST = "#d0102c";

/** In a square of 12. As letters, some of ▲●■◆★▼♥♣○· would turn into emoji on a phone. */
export const MARK_PATHS = [
  "M6 .6 12 11H0z",
  "M6 .8a5.2 5.2 0 1 0 .01 0z",
  "M1.2 1.2h9.6v9.6H1.2z",
  "M6 0l6 6-6 6-6-6z",
  "M6 0l1.7 4.1 4.3.4-3.3 2.9 1 4.4L6 9.5l-3.7 2.3 1-4.4L0 4.5l4.3-.4z",
  "M0 1h12L6 11.4z",
  "M6 11.5 1 6.2A3.1 3.1 0 0 1 6 2.6a3.1 3.1 0 0 1 5 3.6z",
  "M6 0a2.6 2.6 0 1 1-.01 0zM2.6 4.4a2.6 2.6 0 1 1-.01 0zM9.4 4.4a2.6 2.6 0 1 1-.01 0zM5 4h2v5l1.4 3H3.6L5 9z",
  "M6 .8a5.2 5.2 0 1 0 .01 0zM6 2.8a3.2 3.2 0 1 1-.01 0z",
  "M6 4a2 2 0 1 0 .01 0z",
];

/** @param {number} colour @param {boolean} dim */
export function sideFill(colour, dim) {
  return HUES[colour][dim ? "dim" : "plain"];
}

/** @param {number} continent @param {boolean} dim */
export function continentFill(continent, dim) {
  return sideFill(CONTINENT_HUES[continent % CONTINENT_HUES.length], dim);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes @param {Element[]} children
 */
export function svgShape(tag, attributes, children = []) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** A side's mark, to stand in a line of text. @param {number} colour */
export function mark(colour) {
  const shape = svgShape("path", { d: MARK_PATHS[colour], fill: COLOURS[colour] });
  return svgShape("svg", { class: "mark", viewBox: "0 0 12 12", "aria-hidden": "true" }, [shape]);
}
