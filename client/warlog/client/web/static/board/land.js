import { prefersReducedMotion } from "./camera.js";
import { arrowhead, pathOf } from "./geometry.js";
import { isStrait } from "./metrics.js";
import { BOARD_PAPER, continentFill, sideFill, svgShape, UNCLAIMED } from "./palette.js";
import { portalPath } from "./portals.js";
import { hasRoute, selectedTerritories, sideOn } from "./scene.js";

/** @import { Camera } from "./camera.js" */
/** @import { Metrics } from "./metrics.js" */
/** @import { Picture, Scene } from "./scene.js" */

const SHALLOWS = [0.36, 0.23, 0.11]; // widths, as shares of the spacing between labels

/**
 * The land, lanes and barriers, as one SVG. While the camera moves, the browser only slides and stretches what it
 * has already drawn, which costs the same for any map.
 */
export class Land {
  #drawnScale = 0;

  /** @param {Picture} picture @param {Metrics} metrics */
  constructor(picture, { spacing, arcs }) {
    this.picture = picture;
    this.spacing = spacing;
    this.shapes = picture.territories.map(({ path }) => svgShape("path", { d: path }));
    const coasts = () => picture.continents.map(({ outline }) => svgShape("path", { d: outline }));
    const shallows = SHALLOWS.map((width) =>
      svgShape("g", { class: "board-shallows", "stroke-width": width * spacing }, coasts()),
    );
    const { short, long, dots, heads } = this.#lanes();
    // Where the arcs are too many to draw, a ring says that there are some.
    const portals =
      arcs.length > 0
        ? arcs.map(({ portal, curve }) => portalPath(portal, curve))
        : [...new Set(picture.portals.flatMap(({ ends }) => ends))].map((territory) => {
            const [[x, y], radius] = [picture.territories[territory].label, spacing / 3];
            return { arc: `M${x},${y - radius}a${radius} ${radius} 0 1 0 1 0`, head: "" };
          });
    const barriers = picture.barriers.map(({ runs }) => pathOf(runs));
    const paths = (/** @type {string[]} */ all) => all.map((d) => svgShape("path", { d }));
    /** Each with the width of its lines on screen, and its dashes in those widths. Bold ones grow with the text. */
    this.layers = [
      { width: 0.8, group: svgShape("g", { class: "board-territories" }, this.shapes) },
      { width: 2.4, group: svgShape("g", { class: "board-coasts" }, coasts()) },
      { width: 7.5, isBold: true, group: svgShape("g", { class: "board-casing" }, paths(barriers)) },
      { width: 4.5, isBold: true, group: svgShape("g", { class: "board-barriers" }, paths(barriers)) },
      {
        width: 4.5,
        isBold: true,
        dashes: [0.3, 0.9],
        group: svgShape("g", { class: "board-bars" }, paths(barriers)),
      },
      // A lane may begin inland, where its pale line needs a dark rim.
      { width: 4, group: svgShape("g", { class: "board-casing" }, paths(short)) },
      { width: 7, group: svgShape("g", { class: "board-casing" }, paths(dots)) },
      { width: 2, dashes: [0.01, 2.4], group: svgShape("g", { class: "board-lanes" }, paths(long)) },
      { width: 2, group: svgShape("g", { class: "board-lanes" }, paths(short)) },
      { width: 5, group: svgShape("g", { class: "board-lanes" }, paths(dots)) },
      {
        width: 4,
        dashes: [2, 2],
        group: svgShape("g", { class: "board-casing" }, paths(portals.map(({ arc }) => arc))),
      },
      {
        width: 2,
        dashes: [4, 4],
        group: svgShape("g", { class: "board-portals" }, paths(portals.map(({ arc }) => arc))),
      },
      {
        width: 1,
        group: svgShape("g", { class: "board-heads" }, paths([...heads, ...portals.map(({ head }) => head)])),
      },
    ];
    this.element = svgShape("svg", { class: "board-land", viewBox: `0 0 ${picture.size.join(" ")}` }, [
      svgShape("g", { "aria-hidden": "true" }, [
        ...patterns(spacing),
        ...shallows,
        ...this.layers.map(({ group }) => group),
      ]),
    ]);
  }

  /** @param {Scene} scene @param {boolean} byContinent @param {number[]} conquered */
  show(scene, byContinent, conquered) {
    const lit = new Set(hasRoute(scene) ? selectedTerritories(scene) : scene.legal);
    for (const [territory, shape] of this.shapes.entries()) {
      const dim = lit.size > 0 && !lit.has(territory);
      const own = ownersFill(scene, territory, dim);
      const fill = byContinent ? continentFill(this.picture.territories[territory].continent, dim) : own;
      if (shape.getAttribute("fill") !== fill) shape.setAttribute("fill", fill);
    }
    if (prefersReducedMotion()) return;
    for (const shape of conquered.map((territory) => this.shapes[territory])) {
      shape.animate({ fill: ["#fff", String(shape.getAttribute("fill"))] }, 500);
    }
  }

  /** @param {Camera} camera @param {boolean} resting @param {number} textScale */
  place({ x, y, scale }, resting, textScale) {
    const stretch = scale / this.#drawnScale;
    if (stretch > 3 || stretch < 0.5 || (resting && stretch !== 1)) this.#redraw(scale, textScale);
    this.element.style.transform = `translate(${x}px, ${y}px) scale(${scale / this.#drawnScale})`;
  }

  /** The territory whose land is at this point of the window. @param {number} x @param {number} y */
  at(x, y) {
    const under = document.elementsFromPoint(x, y);
    const found = this.shapes.findIndex((shape) => under.includes(shape));
    return found < 0 ? null : found;
  }

  /** @param {number} scale @param {number} textScale */
  #redraw(scale, textScale) {
    this.#drawnScale = scale;
    this.element.setAttribute("width", String(this.picture.size[0] * scale));
    this.element.setAttribute("height", String(this.picture.size[1] * scale));
    const pixel = Math.min(Math.sqrt((this.spacing * scale) / 70), 1.2 * textScale) / scale;
    for (const { width, dashes, isBold, group } of this.layers) {
      const drawn = width * pixel * (isBold ? Math.sqrt(textScale) : 1);
      group.setAttribute("stroke-width", String(drawn));
      if (dashes) group.setAttribute("stroke-dasharray", dashes.map((dash) => dash * drawn).join(" "));
    }
  }

  #lanes() {
    /** @type {Record<"short" | "long" | "dots" | "heads", string[]>} */
    const paths = { short: [], long: [], dots: [], heads: [] };
    for (const { runs, oneWay } of this.picture.lanes) {
      const points = runs.flat();
      const [start, before, end] = [points[0], points[points.length - 2], points[points.length - 1]];
      const length = isStrait(runs, this.spacing) ? "short" : "long";
      paths[length].push(pathOf(runs));
      paths.dots.push(oneWay ? `M${start}h.1` : `M${start}h.1M${end}h.1`);
      if (oneWay) paths.heads.push(arrowhead(before, end, this.spacing / 9));
    }
    return paths;
  }
}

/** Stripes for fog and dots for free land, so that neither can be taken for a side's colour. @param {number} spacing */
function patterns(spacing) {
  /** @param {string} id @param {number} size @param {string} fill @param {Element} figure */
  const pattern = (id, size, fill, figure) => {
    const tile = { width: size, height: size };
    const placing = { patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
    return svgShape("pattern", { id, ...tile, ...placing }, [svgShape("rect", { ...tile, fill }), figure]);
  };
  const [stripe, gap] = [spacing / 12, spacing / 7];
  const bar = svgShape("rect", { width: stripe / 3, height: stripe, fill: "#41516c" });
  const dot = svgShape("circle", { cx: gap / 2, cy: gap / 2, r: gap / 6, fill: "#c9c193" });
  return [pattern("board-fog", stripe, "#2c3950", bar), pattern("board-free", gap, BOARD_PAPER, dot)];
}

/** @param {Scene} scene @param {number} territory @param {boolean} dim */
function ownersFill(scene, territory, dim) {
  const side = sideOn(scene, territory);
  if (!side) return "url(#board-fog)";
  return side.colour === UNCLAIMED ? "url(#board-free)" : sideFill(side.colour, dim);
}
