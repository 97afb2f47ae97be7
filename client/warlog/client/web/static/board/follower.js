import { boundingBox, distanceBetween } from "./geometry.js";
import { FULL_SPACING, SMALL_SPACING } from "./layout.js";
import { BLANK_SCENE, routeOf, selectedTerritories } from "./scene.js";

/** @import { Camera, Viewport } from "./camera.js" */
/** @import { Point, Scene } from "./scene.js" */

const CLOSE_SPACING = 82; // between labels on screen, when zooming in
const FRAME_MARGIN = 42;
const SECOND_TAP_MS = 550; // the map stays still this long after a tap, in case a second follows
const AFTER_PAN_MS = 6000; // and this long after being moved by hand
export const LOOK_MS = 5000; // and this long after showing some land that the player should look at
const REACTION_MS = 300; // a tap this soon after the map starts moving was aimed at its old position

/**
 * What to show; the first territory matters most, and none means the whole world. `own` is for what the player
 * chose or must see, which does not wait after a pan. `all` shows every one, however small that makes the map.
 * @typedef {{ territories: number[], own: boolean, all?: boolean }} Request
 */

/** On a small screen, moves the camera to the selection or the last move, but never during a gesture. */
export class Follower {
  /** The size of the text, as a multiple of the usual one. */
  textScale = 1;
  /** Whether it always shows the whole world. */
  isFixed = false;
  /** @type {Request | null} */
  #pending = null;
  /** Land that stays in view when the window changes, until the map is touched or moves on. @type {Request | null} */
  #kept = null;
  /** The last zoom to the player's own selection. @type {{ request: Request, from: Viewport, start: number } | null} */
  #lastZoomIn = null;
  /** @type {number[]} */
  #legal = [];
  #held = false;
  #paused = false;
  #tapped = -Infinity;
  #movedByHand = -Infinity;
  #lookingUntil = -Infinity;
  #isRerun = false;
  #timer = 0;

  /** @param {Camera} camera @param {Point[]} points */
  constructor(camera, points) {
    this.camera = camera;
    this.points = points;
  }

  /** @param {Scene} previous @param {Scene} scene */
  show(previous, scene) {
    this.#isRerun = scene.isRerun;
    this.#legal = scene.legal;
    if (this.isFixed) return;
    if (scene.isRerun) return this.#showRerun(previous, scene);
    const before = previous.isRerun ? BLANK_SCENE : previous;
    const chosen = subjectOf(scene);
    const starts = before.legal.length === 0 && scene.legal.length > 0;
    if (scene.lost.length === 0 && before.lost.length > 0) this.#stopLooking();
    if (scene.plan !== before.plan && before.plan.length > 0) this.#stopLooking();
    if (scene.plan.length > 0) {
      if (scene.plan !== before.plan) this.locate(chosen);
    } else if (scene.lost.length > 0 && (starts || before.lost.length === 0)) {
      this.#lookAt([...scene.lost, ...(chosen.length > 0 ? chosen : strongestFirst(scene).slice(0, 1))]);
    } else if (chosen.length > 0) {
      const isNew = String([...chosen].sort()) !== String(subjectOf(before).sort());
      if (isNew) this.#request({ territories: chosen, own: true });
    } else if (scene.legal.length > 0) {
      if (starts && (previous.isRerun || performance.now() - this.#tapped > SECOND_TAP_MS)) {
        this.#request({ territories: strongestFirst(scene), own: false });
      } else if (before.source !== null || starts) this.#pending = null;
    } else if (scene.follow && scene.move !== before.move && scene.flash.length > 0 && !this.#paused) {
      this.#request({ territories: [...scene.flash].reverse(), own: false });
    }
  }

  /** Shows these at once, and does not follow other players' moves for a while. @param {number[]} territories */
  locate(territories) {
    this.#tapped = -Infinity;
    this.#lookAt(territories);
  }

  /** The window has changed, perhaps because a panel opened. @param {Scene} scene @param {boolean} wasWhole */
  resized(scene, wasWhole) {
    if (this.isFixed) return this.camera.jump(this.camera.whole);
    if (this.#isRerun) return this.#showRerun(BLANK_SCENE, scene);
    if (this.#kept && this.#pending !== this.#kept) return this.#frame(this.#kept);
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
    this.#stopLooking();
    if (this.#lastZoomIn && performance.now() - this.#lastZoomIn.start < REACTION_MS) {
      this.camera.jump(this.#lastZoomIn.from);
      this.#pending ??= this.#lastZoomIn.request;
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
    this.#stopLooking();
    this.#lastZoomIn = null;
    this.#pending = null;
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** Moves come too quickly to fly after. @param {Scene} before @param {Scene} scene */
  #showRerun(before, scene) {
    const { camera } = this;
    this.#stopLooking();
    [this.#pending, this.#movedByHand] = [null, -Infinity];
    if (camera.width === 0 || this.#held) return;
    if (camera.whole.scale >= this.#scaleAt(SMALL_SPACING)) {
      if (!before.isRerun) camera.jump(camera.whole);
    } else if (scene.flash.length > 0 && (scene.move !== before.move || !before.isRerun)) {
      this.#frame({ territories: [...scene.flash].reverse(), own: false });
      camera.jump(camera.goal);
    }
  }

  /** @param {number[]} territories */
  #lookAt(territories) {
    this.#lookingUntil = performance.now() + LOOK_MS;
    this.#kept = { territories, own: true, all: true };
    this.#request(this.#kept);
  }

  #stopLooking() {
    if (this.#pending === this.#kept) this.#pending = null;
    [this.#kept, this.#lookingUntil] = [null, -Infinity];
  }

  /** @param {Request} request */
  #request(request) {
    this.#pending = request;
    this.#applyPending();
  }

  #applyPending() {
    this.stop();
    const request = this.#pending;
    if (!request || this.#held || this.camera.width === 0) return;
    const waits = request.own ? [] : [this.#movedByHand + AFTER_PAN_MS, this.#lookingUntil];
    const free = Math.max(this.#tapped + SECOND_TAP_MS, ...waits);
    if (free > performance.now()) {
      this.#timer = setTimeout(() => this.#applyPending(), free - performance.now());
      return;
    }
    this.#pending = null;
    if (request !== this.#kept) this.#stopLooking();
    const afterTap = request.own && performance.now() - this.#tapped < 3 * SECOND_TAP_MS;
    this.#lastZoomIn = afterTap ? { request, from: this.camera.goal, start: performance.now() } : null;
    this.#frame(request);
  }

  /** The scale at which labels are this far apart on screen. @param {number} spacing */
  #scaleAt(spacing) {
    return (spacing * this.textScale) / this.camera.spacing;
  }

  /** @param {Request} request */
  #frame({ territories, own, all }) {
    const { camera } = this;
    const { goal, whole } = camera;
    if (territories.length === 0) return camera.fly(whole);
    const [small, full, close] = [SMALL_SPACING, FULL_SPACING, CLOSE_SPACING].map((at) => this.#scaleAt(at));
    const margin = Math.min(FRAME_MARGIN * this.textScale, camera.height / 7);
    const labels = territories.map((territory) => this.points[territory]);
    // If the whole map is legible, all the points can be shown.
    const some = () => (whole.scale >= small ? labels : this.#fitting(labels, full, margin));
    const points = all ? labels.flatMap((label) => cornersAround(label, camera.spacing / 2)) : some();
    const fit = camera.scaleFor(points, margin);
    const inView = points.every((point) => camera.shows(point, margin / 2));
    const legible = goal.scale >= Math.min(1.15 * full, 0.8 * fit);
    if (inView && legible && goal.scale >= whole.scale) {
      const uncovered = goal.scale > whole.scale * 1.05 ? this.#uncovered(goal, points) : goal;
      return uncovered === goal ? undefined : camera.fly(uncovered);
    }
    const scale = Math.min(legible ? goal.scale : close, fit);
    if (scale <= whole.scale * 1.05) return camera.fly(whole);
    // What the player has just picked stays as near to the finger as it can.
    const { x, y } = boundingBox(points);
    const stays = own && !all && camera.shows(points[0], 0);
    const at = stays ? camera.toScreen(points[0], goal) : camera.middle;
    const framed = camera.framing(points, scale, margin, stays ? points[0] : [x, y], at);
    camera.fly(this.#uncovered(framed, points));
  }

  /**
   * With no land that may be picked under the buttons, unless the player has just touched the map.
   * @param {Viewport} viewport @param {Point[]} kept
   */
  #uncovered(viewport, kept) {
    if (performance.now() < Math.max(this.#tapped, this.#movedByHand) + AFTER_PAN_MS) return viewport;
    const legal = this.#legal.map((territory) => this.points[territory]);
    return this.camera.clearOfButtons(viewport, legal, kept);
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

/** The selection, with the end of a planned path first. @param {Scene} scene */
function subjectOf(scene) {
  const chosen = selectedTerritories(scene);
  return scene.path.length > 0 ? [...routeOf(scene).reverse(), ...chosen] : chosen;
}

/** What may be picked. @param {Scene} scene */
function strongestFirst({ legal, armies }) {
  return [...legal].sort((a, b) => (armies[b] ?? 0) - (armies[a] ?? 0));
}

/** @param {Point} point @param {number} reach @returns {Point[]} */
function cornersAround([x, y], reach) {
  return [
    [x - reach, y - reach],
    [x + reach, y + reach],
  ];
}
