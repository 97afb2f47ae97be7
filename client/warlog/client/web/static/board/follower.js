import { boundingBox, distanceBetween } from "./geometry.js";
import { FULL_SPACING, SMALL_SPACING } from "./layout.js";
import { routeOf, selectedTerritories } from "./scene.js";

/** @import { Camera, Viewport } from "./camera.js" */
/** @import { Point, Scene } from "./scene.js" */

const CLOSE_SPACING = 82; // between labels on screen, when zooming in
const FRAME_MARGIN = 42;
const SECOND_TAP_MS = 550; // the map stays still this long after a tap, in case a second follows
const AFTER_PAN_MS = 6000; // and this long after being moved by hand
const REACTION_MS = 300; // a tap this soon after the map starts moving was aimed at its old position

/** On a small screen, moves the camera to the selection or the last move, but never during a gesture. */
export class Follower {
  /** The size of the text, as a multiple of the usual one. */
  textScale = 1;
  /**
   * The territories to show next, and whether they are the player's own selection.
   * @type {{ territories: number[], own: boolean } | null}
   */
  #pending = null;
  /** The last zoom to the player's own selection. @type {{ territories: number[], from: Viewport, start: number } | null} */
  #lastZoomIn = null;
  #held = false;
  #paused = false;
  #tapped = -Infinity;
  #movedByHand = -Infinity;
  #timer = 0;

  /** @param {Camera} camera @param {Point[]} points */
  constructor(camera, points) {
    this.camera = camera;
    this.points = points;
  }

  /** @param {Scene} before @param {Scene} scene */
  show(before, scene) {
    const subject = (/** @type {Scene} */ each) =>
      each.path.length > 0
        ? [...routeOf(each).reverse(), ...selectedTerritories(each)]
        : selectedTerritories(each);
    const chosen = subject(scene);
    if (chosen.length > 0) {
      if (String([...chosen].sort()) !== String(subject(before).sort())) this.#request(chosen, true);
    } else if (scene.legal.length > 0) {
      const starts = before.legal.length === 0 && performance.now() - this.#tapped > SECOND_TAP_MS;
      const strongest = (/** @type {number} */ a, /** @type {number} */ b) =>
        (scene.armies[b] ?? 0) - (scene.armies[a] ?? 0);
      if (starts) this.#request([...scene.legal].sort(strongest), false);
      else if (before.source !== null || before.legal.length === 0) this.#pending = null;
    } else if (scene.follow && scene.move !== before.move && scene.flash.length > 0 && !this.#paused) {
      this.#request([...scene.flash].reverse(), false);
    }
  }

  /** The window has changed, perhaps because a panel opened. @param {Scene} scene @param {boolean} wasWhole */
  resized(scene, wasWhole) {
    const chosen = this.#paused ? [] : selectedTerritories(scene);
    if (!this.#pending && (chosen.length > 0 || wasWhole)) this.#pending = { territories: chosen, own: true };
    this.#applyPending();
  }

  /** Brings the keyboard's territory into view, at once. @param {number} territory */
  reveal(territory) {
    const { camera } = this;
    const [point, { goal }] = [this.points[territory], camera];
    if (camera.shows(point, FRAME_MARGIN / 3)) return;
    camera.fly(camera.framing([point], goal.scale, 2 * FRAME_MARGIN, point, camera.toScreen(point, goal)));
  }

  /** A finger is down. */
  hold() {
    this.#held = true;
    this.camera.halt();
    if (!this.#pending?.own) this.#pending = null;
    if (this.#lastZoomIn && performance.now() - this.#lastZoomIn.start < REACTION_MS) {
      this.camera.jump(this.#lastZoomIn.from);
      this.#pending ??= { territories: this.#lastZoomIn.territories, own: true };
    }
  }

  release() {
    this.#held = false;
    this.#tapped = performance.now();
    this.#applyPending();
  }

  /** @param {boolean} paused Stops following other players' moves, as after "Whole world". */
  movedByHand(paused = false) {
    this.#movedByHand = performance.now();
    this.#paused = paused;
    this.#lastZoomIn = null;
    this.#pending = null;
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {number[]} territories The first matters most. @param {boolean} own */
  #request(territories, own) {
    this.#pending = { territories, own };
    this.#applyPending();
  }

  #applyPending() {
    this.stop();
    if (!this.#pending || this.#held || this.camera.width === 0) return;
    const { territories, own } = this.#pending;
    const free = Math.max(this.#tapped + SECOND_TAP_MS, own ? 0 : this.#movedByHand + AFTER_PAN_MS);
    if (free > performance.now()) {
      this.#timer = setTimeout(() => this.#applyPending(), free - performance.now());
      return;
    }
    this.#pending = null;
    const afterTap = own && performance.now() - this.#tapped < 3 * SECOND_TAP_MS;
    this.#lastZoomIn = afterTap ? { territories, from: this.camera.goal, start: performance.now() } : null;
    this.#frame(
      territories.map((territory) => this.points[territory]),
      own,
    );
  }

  /** @param {Point[]} all An empty list means the whole world. @param {boolean} own */
  #frame(all, own) {
    const { camera } = this;
    const { goal, whole } = camera;
    if (all.length === 0) return camera.fly(whole);
    const [small, full, close] = [SMALL_SPACING, FULL_SPACING, CLOSE_SPACING].map(
      (spacing) => (spacing * this.textScale) / camera.spacing,
    );
    const margin = Math.min(FRAME_MARGIN * this.textScale, camera.height / 7);
    // If the whole map is legible, all the points can be shown.
    const points = whole.scale >= small ? all : this.#fitting(all, full, margin);
    const fit = camera.scaleFor(points, margin);
    const inView = points.every((point) => camera.shows(point, margin / 2));
    const legible = goal.scale >= Math.min(1.15 * full, 0.8 * fit);
    if (inView && legible && goal.scale >= whole.scale) return;
    const scale = Math.min(legible ? goal.scale : close, fit);
    if (scale <= whole.scale * 1.05) return camera.fly(whole);
    // What the player has just picked stays as near to the finger as it can.
    const { x, y } = boundingBox(points);
    const stays = own && camera.shows(points[0], 0);
    const at = stays ? camera.toScreen(points[0], goal) : camera.middle;
    camera.fly(camera.framing(points, scale, margin, stays ? points[0] : [x, y], at));
  }

  /**
   * The first point, and as many of those nearest to it as fit on screen at this scale.
   * @param {Point[]} points @param {number} scale @param {number} margin
   */
  #fitting(points, scale, margin) {
    const near = [...points].sort((a, b) => distanceBetween(a, points[0]) - distanceBetween(b, points[0]));
    const tooFar = near.findIndex(
      (_, last) => last > 0 && this.camera.scaleFor(near.slice(0, last + 1), margin) < scale,
    );
    return tooFar < 0 ? near : near.slice(0, tooFar);
  }
}
