import { boundingBox, clamped } from "./geometry.js";

/** @import { Box } from "./geometry.js" */
/** @import { Point } from "./scene.js" */

/** @typedef {{ x: number, y: number, scale: number }} Viewport A point is drawn at point * scale + (x, y). */

const OVERSHOOT = 56; // how far past its edge the map may be dragged, to get clear of the buttons
const LABEL_REACH = 42; // from a label's point to the end of its name, with the gap around the buttons
const WIDEST_SPACING = 260; // between labels, when fully zoomed in
const FLIGHT_MS = 380;
const GLIDE_MS = 260;

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** The part of the world that is on screen, and how it gets from one part to another. */
export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** The part of the window that no buttons cover. @type {Box} */
  #clear = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {{ from: Viewport, to: Viewport, start: number } | null} */
  #flight = null;

  /** @param {Point} size @param {number} spacing @param {() => void} onMove */
  constructor(size, spacing, onMove) {
    this.size = size;
    this.spacing = spacing;
    this.onMove = onMove;
  }

  /** @param {number} width @param {number} height @param {{ left: number, bottom: number }} covered */
  resize(width, height, { left, bottom }) {
    [this.width, this.height] = [width, height];
    this.#clear = {
      x: (width + left) / 2,
      y: (height - bottom) / 2,
      width: Math.max(width - left, 1),
      height: Math.max(height - bottom, 1),
    };
  }

  /** @returns {Viewport} */
  get whole() {
    const [across, down] = this.size;
    const { x, y, width, height } = this.#clear;
    const scale = Math.min(width / across, height / down);
    return { x: x - (across * scale) / 2, y: y - (down * scale) / 2, scale };
  }

  /** @returns {Point} */
  get middle() {
    return [this.#clear.x, this.#clear.y];
  }

  /** Where the camera will come to rest. @returns {Viewport} */
  get goal() {
    return this.#flight?.to ?? { x: this.x, y: this.y, scale: this.scale };
  }

  /** @param {Point} point @param {Viewport} viewport @returns {Point} */
  toScreen([x, y], viewport = this) {
    return [x * viewport.scale + viewport.x, y * viewport.scale + viewport.y];
  }

  /** @param {Point} point @param {Viewport} viewport @returns {Point} */
  toWorld([x, y], viewport = this) {
    return [(x - viewport.x) / viewport.scale, (y - viewport.y) / viewport.scale];
  }

  /** Whether a point will be at least `margin` inside the edges. @param {Point} point @param {number} margin */
  shows(point, margin, viewport = this.goal) {
    const [x, y] = this.toScreen(point, viewport);
    const clear = this.#clear;
    return (
      Math.min(clear.width / 2 - Math.abs(x - clear.x), clear.height / 2 - Math.abs(y - clear.y)) >= margin
    );
  }

  /** The largest scale at which all these points fit. @param {Point[]} points @param {number} margin */
  scaleFor(points, margin) {
    const { width, height } = boundingBox(points);
    return Math.min(
      (this.#clear.width - 2 * margin) / (width + 1),
      (this.#clear.height - 2 * margin) / (height + 1),
    );
  }

  /**
   * A viewport with all these points, with the world's `anchor` as near as possible to `at`.
   * @param {Point[]} points @param {number} scale @param {number} margin @param {Point} anchor @param {Point} at
   * @returns {Viewport}
   */
  framing(points, scale, margin, anchor, at) {
    const box = boundingBox(points);
    /** @param {0 | 1} axis @param {number} middle @param {number} extent @param {number} window */
    const offset = (axis, middle, extent, window) => {
      const [centred, spare] = [this.middle[axis] - middle * scale, (window - extent * scale) / 2 - margin];
      const play = Math.max(spare, 0);
      return clamped(at[axis] - anchor[axis] * scale, centred - play, centred + play);
    };
    return {
      x: offset(0, box.x, box.width, this.#clear.width),
      y: offset(1, box.y, box.height, this.#clear.height),
      scale,
    };
  }

  /**
   * The viewport, moved so that none of the `wanted` points is under the buttons, if `kept` then stay in view.
   * @param {Viewport} viewport @param {Point[]} wanted @param {Point[]} kept @returns {Viewport}
   */
  clearOfButtons(viewport, wanted, kept) {
    const [left, top] = [this.width - this.#clear.width, this.#clear.height];
    /** How far each covered point is from the open map. @param {Viewport} from */
    const depths = (from) =>
      wanted
        .map((point) => this.toScreen(point, from))
        .filter(([x, y]) => x > 0 && x < this.width && y > 0 && y < this.height)
        .map(([x, y]) => Math.ceil(left > 0 ? left + LABEL_REACH - x : y + LABEL_REACH - top))
        .filter((depth) => depth > 0);
    const from = this.#bounded(viewport);
    const shift = Math.max(0, ...depths(from));
    const moved = left > 0 ? { ...from, x: from.x + shift } : { ...from, y: from.y - shift };
    const isBetter = depths(moved).length < depths(from).length;
    const hasButtons = left > 0 || top < this.height;
    return hasButtons && isBetter && kept.every((point) => this.shows(point, LABEL_REACH / 3, moved))
      ? moved
      : viewport;
  }

  /** Zoomed about a point of the screen. @param {number} factor @param {Point} at @param {Viewport} from */
  zoomed(factor, at, from = this.goal) {
    const { scale: least } = this.whole;
    const scale = clamped(from.scale * factor, least, Math.max(WIDEST_SPACING / this.spacing, 2 * least));
    const [x, y] = this.toWorld(at, from);
    return { x: at[0] - x * scale, y: at[1] - y * scale, scale };
  }

  /** @param {Viewport} viewport */
  jump(viewport) {
    this.#flight = null;
    Object.assign(this, this.#bounded(viewport));
    this.onMove();
  }

  /** @param {Viewport} viewport */
  fly(viewport) {
    if (prefersReducedMotion()) return this.jump(viewport);
    const from = { x: this.x, y: this.y, scale: this.scale };
    this.#flight = { from, to: this.#bounded(viewport), start: performance.now() };
    this.onMove();
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.jump({ x: this.x + dx, y: this.y + dy, scale: this.scale });
  }

  /** Keeps moving after a flick. @param {Point} velocity In pixels a millisecond. */
  glide([dx, dy]) {
    if (!prefersReducedMotion())
      this.fly({ x: this.x + dx * GLIDE_MS, y: this.y + dy * GLIDE_MS, scale: this.scale });
  }

  halt() {
    this.#flight = null;
  }

  /** Advances the animation, and returns whether it is still running. @param {number} now */
  advance(now) {
    if (!this.#flight) return false;
    const { from, to, start } = this.#flight;
    const left = (1 - clamped((now - start) / FLIGHT_MS, 0, 1)) ** 3;
    for (const key of /** @type {const} */ (["x", "y", "scale"])) {
      this[key] = to[key] + (from[key] - to[key]) * left;
    }
    if (left === 0) this.halt();
    return left > 0;
  }

  /** @param {Viewport} viewport @returns {Viewport} */
  #bounded({ x, y, scale }) {
    /** @param {number} offset @param {number} spare */
    const bound = (offset, spare) =>
      clamped(offset, Math.min(spare - OVERSHOOT, 0), Math.max(spare, OVERSHOOT));
    return {
      x: bound(x, this.width - this.size[0] * scale),
      y: bound(y, this.height - this.size[1] * scale),
      scale,
    };
  }
}
