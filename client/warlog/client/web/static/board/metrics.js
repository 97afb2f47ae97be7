import { distanceBetween, pointsAlong } from "./geometry.js";
import { portalCurve, standingPortals } from "./portals.js";
import { contextOf } from "./sprites.js";

/** @import { Box } from "./geometry.js" */
/** @import { Picture, Point } from "./scene.js" */

const SHORT_LANE = 0.4; // as a share of the spacing
const MASK_WIDTH = 256;

/** @param {Point[][]} runs @param {number} spacing */
export function isStrait(runs, spacing) {
  return runs.length === 1 && distanceBetween(runs[0][0], runs[0][runs[0].length - 1]) < SHORT_LANE * spacing;
}

/** Distances and a land mask, computed once for a picture. */
export class Metrics {
  /** By pixel of the mask, as far as it has been asked for. @type {Map<number, number>} */
  #nearContinents = new Map();

  /** @param {Picture} picture */
  constructor(picture) {
    this.territories = picture.territories;
    this.points = picture.territories.map(({ label }) => label);
    /** From each label to the nearest other. */
    this.gaps = this.points.map((point) =>
      this.points.reduce(
        (least, other) => (other === point ? least : Math.min(least, distanceBetween(point, other))),
        Infinity,
      ),
    );
    /** The median gap. */
    this.spacing = [...this.gaps].sort((a, b) => a - b)[this.gaps.length >> 1];
    /** As the spacing, but larger where a few great lands lie among many small ones. */
    this.room = Math.max(this.gaps.reduce((sum, gap) => sum + gap) / this.gaps.length, this.spacing);
    /** The pairs of territories whose badges might run into each other. @type {[number, number][]} */
    this.close = [];
    for (const [a, point] of this.points.entries()) {
      for (let b = 0; b < a; b++) {
        if (distanceBetween(point, this.points[b]) < 1.8 * this.spacing) this.close.push([a, b]);
      }
    }
    /** The portals that are always drawn. */
    this.arcs = standingPortals(picture).map((portal) => ({
      portal,
      curve: portalCurve(picture, portal, this.spacing),
    }));
    /** Points all along the lanes and barriers, which words should not hide. */
    this.marks = [...picture.lanes, ...picture.barriers]
      .flatMap(({ runs }) => runs)
      .flatMap((run) => pointsAlong(run, this.spacing / 16));
    const canvas = document.createElement("canvas");
    this.maskScale = MASK_WIDTH / Math.max(...picture.size);
    canvas.width = canvas.height = MASK_WIDTH;
    const context = contextOf(canvas, { willReadFrequently: true });
    context.scale(this.maskScale, this.maskScale);
    for (const { outline } of picture.continents) context.fill(new Path2D(outline), "evenodd");
    this.mask = context.getImageData(0, 0, MASK_WIDTH, MASK_WIDTH).data;
  }

  /** Approximate. @param {number} x @param {number} y */
  isLand(x, y) {
    return this.mask[4 * this.#pixelAt(x, y) + 3] > 127;
  }

  /** That of the nearest label. Approximate. @param {number} x @param {number} y */
  continentNear(x, y) {
    const pixel = this.#pixelAt(x, y);
    if (!this.#nearContinents.has(pixel)) {
      const gaps = this.points.map((point) => distanceBetween(point, [x, y]));
      this.#nearContinents.set(pixel, this.territories[gaps.indexOf(Math.min(...gaps))].continent);
    }
    return this.#nearContinents.get(pixel);
  }

  /** @param {number} x @param {number} y */
  #pixelAt(x, y) {
    return Math.floor(y * this.maskScale) * MASK_WIDTH + Math.floor(x * this.maskScale);
  }

  /** Approximate. @param {Box} box In the world, which it may overhang. */
  hasLandIn({ x, y, width, height }) {
    const step = 1 / this.maskScale;
    const right = Math.min(x + width / 2, MASK_WIDTH * step);
    for (let across = Math.max(x - width / 2, 0); across < right; across += step) {
      for (let down = y - height / 2; down < y + height / 2; down += step) {
        if (this.isLand(across, down)) return true;
      }
    }
    return false;
  }

  /**
   * Where an arrow key leads: the nearest by city-block distance within 45 degrees of the arrow. Such a
   * step gets nearer to everything else in that quarter, so every territory can be reached.
   * @param {number} territory @param {Point} way
   */
  towards(territory, [dx, dy]) {
    const [fromX, fromY] = this.points[territory];
    let [best, least] = [territory, Infinity];
    for (const [other, [toX, toY]] of this.points.entries()) {
      const [x, y] = [toX - fromX, (toY - fromY) * 1.0001]; // which keeps everything off the diagonals
      const [ahead, aside] = [x * dx + y * dy, Math.abs(x * dy - y * dx)];
      const cost = ahead + aside + (aside > ahead ? 1e9 : 0);
      if (ahead > 0 && cost < least) [best, least] = [other, cost];
    }
    return best;
  }
}
