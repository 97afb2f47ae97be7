import { boxRound, distanceBetween } from "./geometry.js";
import { FULL_SPACING, SMALL_SPACING } from "./layout.js";
import { inHand, routeOf } from "./scene.js";

/** @import { Camera, Shot } from "./camera.js" */
/** @import { Point, Scene } from "./scene.js" */

const CLOSE_SPACING = 82; // between labels on screen, when closing in
const FRAME_MARGIN = 42;
const SECOND_TAP_MS = 550; // the map stays put for so long after a tap, since another may be on its way
const LOOKING_MS = 6000; // and for so long after being moved by hand
const REACTION_MS = 300; // a finger that lands so soon after the map set off was aimed at where it had been

/** Points the camera at what matters, on a screen too small for the whole world, when no finger minds. */
export class Director {
  /** The size of the type, as a multiple of the usual one. */
  unit = 1;
  /**
   * What waits to be shown, and whether the player's own choice asks for it.
   * @type {{ territories: number[], own: boolean } | null}
   */
  #wanted = null;
  /** The last closing in on the player's own choice. @type {{ territories: number[], from: Shot, start: number } | null} */
  #closing = null;
  #held = false;
  #parked = false;
  #tapped = -Infinity;
  #steered = -Infinity;
  #timer = 0;

  /** @param {Camera} camera @param {Point[]} points */
  constructor(camera, points) {
    this.camera = camera;
    this.points = points;
  }

  /** @param {Scene} before @param {Scene} scene */
  show(before, scene) {
    const subject = (/** @type {Scene} */ each) =>
      each.path.length > 0 ? [...routeOf(each).reverse(), ...inHand(each)] : inHand(each);
    const chosen = subject(scene);
    if (chosen.length > 0) {
      if (String([...chosen].sort()) !== String(subject(before).sort())) this.#want(chosen, true);
    } else if (scene.legal.length > 0) {
      const starts = before.legal.length === 0 && performance.now() - this.#tapped > SECOND_TAP_MS;
      const strongest = (/** @type {number} */ a, /** @type {number} */ b) =>
        (scene.armies[b] ?? 0) - (scene.armies[a] ?? 0);
      if (starts) this.#want([...scene.legal].sort(strongest), false);
      else if (before.source !== null || before.legal.length === 0) this.#wanted = null;
    } else if (scene.follow && scene.move !== before.move && scene.flash.length > 0 && !this.#parked) {
      this.#want([...scene.flash].reverse(), false);
    }
  }

  /** The window has changed, perhaps because a panel opened. @param {Scene} scene @param {boolean} wasWhole */
  resized(scene, wasWhole) {
    const chosen = this.#parked ? [] : inHand(scene);
    if (!this.#wanted && (chosen.length > 0 || wasWhole)) this.#wanted = { territories: chosen, own: true };
    this.#act();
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
    if (!this.#wanted?.own) this.#wanted = null;
    if (this.#closing && performance.now() - this.#closing.start < REACTION_MS) {
      this.camera.jump(this.#closing.from);
      this.#wanted ??= { territories: this.#closing.territories, own: true };
    }
  }

  release() {
    this.#held = false;
    this.#tapped = performance.now();
    this.#act();
  }

  /** The player has moved the map. @param {boolean} parked To see it whole, which others' moves must not undo. */
  steered(parked = false) {
    this.#steered = performance.now();
    this.#parked = parked;
    this.#closing = null;
    this.#wanted = null;
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {number[]} territories The first matters most. @param {boolean} own */
  #want(territories, own) {
    this.#wanted = { territories, own };
    this.#act();
  }

  #act() {
    this.stop();
    if (!this.#wanted || this.#held || this.camera.width === 0) return;
    const { territories, own } = this.#wanted;
    const free = Math.max(this.#tapped + SECOND_TAP_MS, own ? 0 : this.#steered + LOOKING_MS);
    if (free > performance.now()) {
      this.#timer = setTimeout(() => this.#act(), free - performance.now());
      return;
    }
    this.#wanted = null;
    const afterTap = own && performance.now() - this.#tapped < 3 * SECOND_TAP_MS;
    this.#closing = afterTap ? { territories, from: this.camera.goal, start: performance.now() } : null;
    this.#frame(
      territories.map((territory) => this.points[territory]),
      own,
    );
  }

  /** @param {Point[]} all None stands for the whole world. @param {boolean} own */
  #frame(all, own) {
    const { camera } = this;
    const { goal, whole } = camera;
    if (all.length === 0) return camera.fly(whole);
    const [small, full, close] = [SMALL_SPACING, FULL_SPACING, CLOSE_SPACING].map(
      (spacing) => (spacing * this.unit) / camera.spacing,
    );
    const margin = Math.min(FRAME_MARGIN * this.unit, camera.height / 7);
    // A world that can be read whole is never too large to show.
    const points = whole.scale >= small ? all : this.#fitting(all, full, margin);
    const fit = camera.scaleFor(points, margin);
    const inView = points.every((point) => camera.shows(point, margin / 2));
    const legible = goal.scale >= Math.min(1.15 * full, 0.8 * fit);
    if (inView && legible && goal.scale >= whole.scale) return;
    const scale = Math.min(legible ? goal.scale : close, fit);
    if (scale <= whole.scale * 1.05) return camera.fly(whole);
    // What the player has just picked stays as near to the finger as it can.
    const { x, y } = boxRound(points);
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
