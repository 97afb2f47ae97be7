import { Camera } from "./camera.js";
import { BoardControls } from "./controls.js";
import { Follower, LOOK_MS } from "./follower.js";
import { clamped } from "./geometry.js";
import { Gestures } from "./gestures.js";
import { Land } from "./land.js";
import { Metrics } from "./metrics.js";
import { Overlay } from "./overlay.js";
import { tappedTerritory } from "./picking.js";
import { Pins } from "./pins.js";
import { BLANK_SCENE } from "./scene.js";

/** @import { Picture, Point, Scene } from "./scene.js" */

const BOARD_HELP = "Map. Arrow keys move, N goes to the next that can be picked, Enter picks.";
const REST_MS = 140; // after the camera stops, before the land is drawn again sharply
const TAP_MS = 1500; // how long a tapped territory shows its name, and stays marked if no scene comes
const AFTER_LOCATE_MS = 350; // the second half of a double tap on a list must not land on the map behind it
const MAX_ANIMATED_CHANGES = 8; // more than this is a jump along the timeline, not a move
const SOFA_SPACING = 48; // the least between labels at which a television's names all fit, at the usual size of text
const SCROLL_HOME = 30000; // as in board.css

/** The map of a game: it shows scenes, and reports which territory is picked. */
export class Board {
  #root = document.createElement("div");
  #surface = document.createElement("div");
  #isDestroyed = false;
  #resizes = new ResizeObserver(() => this.#resize());
  #scene = BLANK_SCENE;
  #byContinent = false;
  #frame = 0;
  #seen = { viewport: "", since: 0 };
  #tapTimer = 0;
  #locateTimer = 0;
  #options;
  #metrics;
  #camera;
  #follower;
  #land;
  #overlay;
  #pins;
  #gestures;
  #controls;

  /**
   * @param {HTMLElement} container The board fills it. @param {Picture} picture
   * @param {{ onPick?(territory: number, secondary: boolean): void, large?: boolean, still?: boolean }} options
   *   `large` makes the text readable across a room, and `still` leaves out the controls.
   */
  constructor(container, picture, options = {}) {
    const metrics = new Metrics(picture);
    this.#options = options;
    this.#metrics = metrics;
    this.#camera = new Camera(picture.size, metrics.spacing, () => this.#redraw());
    this.#follower = new Follower(this.#camera, metrics.points);
    this.#land = new Land(picture, metrics);
    this.#overlay = new Overlay(picture, metrics, this.#camera);
    this.#gestures = new Gestures(this.#surface, this.#camera, this.#follower, {
      tap: (at, secondary, finger) => this.#pick(this.#territoryAt(at, finger), secondary),
      hover: (at) => this.#mark("hovered", at && this.#territoryAt(at, false)),
      press: () => this.#showLocated([]),
    });
    this.#pins = new Pins(picture, metrics, {
      pick: (territory, secondary) => this.#pick(territory, secondary),
      // A screen reader may click with no pointer at all.
      click: (territory) => performance.now() - this.#gestures.lifted > 500 && this.#pick(territory, false),
      focus: (territory) => {
        this.#mark("focused", territory);
        if (territory !== null) this.#follower.reveal(territory);
      },
    });
    this.#controls = options.still ? null : this.#makeControls();

    this.#root.className = options.still ? "board board-still" : "board";
    this.#surface.className = "board-surface";
    this.#surface.setAttribute("role", "application");
    this.#surface.setAttribute("aria-label", options.still ? "Map" : BOARD_HELP);
    this.#surface.addEventListener("scroll", () => this.#scrolled());
    this.#land.element.append(this.#pins.element);
    this.#surface.append(this.#land.element);
    this.#root.append(this.#surface, this.#overlay.element, this.#controls?.element ?? "");
    container.append(this.#root);
    this.#paint([]);
    this.#resize();
    this.#resizes.observe(this.#root);
  }

  /** @param {Scene} given Its arrays are not copied, so do not modify them later. */
  show(given) {
    const [before, scene] = [this.#scene, { ...given }];
    this.#scene = scene;
    if (scene.byContinent !== before.byContinent) this.#byContinent = scene.byContinent;
    this.#overlay.marked.tapped = null;
    this.#paint(scene.move !== before.move && before !== BLANK_SCENE ? this.#animate(before, scene) : []);
    this.#follower.show(before, scene);
  }

  /** Flies to these territories, and outlines and names them for a while. @param {number[]} territories */
  locate(territories) {
    if (territories.length === 0) return;
    this.#gestures.ignoredUntil = performance.now() + AFTER_LOCATE_MS;
    this.#showLocated(territories);
    this.#locateTimer = setTimeout(() => this.#showLocated([]), LOOK_MS);
    this.#follower.locate(territories);
  }

  /** Keeps the map's text clear of these, and returns whether they hide no land. @param {Element[]} panels */
  layUnder(panels) {
    this.#resize();
    const [camera, corner] = [this.#camera, this.#root.getBoundingClientRect()];
    const boxes = panels.map((panel) => {
      const { left, top, width, height } = panel.getBoundingClientRect();
      const [x, y] = camera.toWorld([left - corner.left + width / 2, top - corner.top + height / 2]);
      return { x, y, width: width / camera.scale, height: height / camera.scale };
    });
    this.#overlay.cover(boxes);
    this.#redraw();
    return this.#follower.isFixed && !boxes.some((box) => this.#metrics.hasLandIn(box));
  }

  destroy() {
    this.#isDestroyed = true;
    this.#controls?.stop();
    this.#resizes.disconnect();
    this.#follower.stop();
    this.#gestures.stop();
    clearTimeout(this.#tapTimer);
    clearTimeout(this.#locateTimer);
    this.#root.remove();
    cancelAnimationFrame(this.#frame);
  }

  #makeControls() {
    const [camera, follower] = [this.#camera, this.#follower];
    const actions = {
      whole() {
        camera.fly(camera.whole);
        follower.movedByHand(true);
      },
      /** @param {number} factor */
      zoom: (factor) => {
        const { focused } = this.#overlay.marked;
        const about =
          focused === null ? camera.middle : camera.toScreen(follower.points[focused], camera.goal);
        camera.fly(camera.zoomed(factor, about));
        follower.movedByHand();
      },
      continents: () => {
        this.#byContinent = !this.#byContinent;
        this.#paint([]);
      },
    };
    return new BoardControls(actions);
  }

  /** @param {number[]} conquered */
  #paint(conquered) {
    this.#land.show(this.#scene, this.#byContinent, conquered);
    this.#overlay.show(this.#scene, this.#byContinent);
    this.#pins.show(this.#scene);
    this.#controls?.show(this.#byContinent);
    this.#redraw();
  }

  /** Floats the changes in armies, and returns the territories that changed hands. @param {Scene} before @param {Scene} scene */
  #animate(before, scene) {
    const changed = scene.armies.flatMap((armies, territory) => {
      const [had, taken] = [
        before.armies[territory] ?? null,
        before.owners[territory] !== scene.owners[territory],
      ];
      if (armies === null || had === null || (armies === had && !taken)) return [];
      return [{ territory, taken, change: taken ? armies : armies - had }];
    });
    const shown = changed.length > MAX_ANIMATED_CHANGES ? [] : changed;
    this.#overlay.animate(shown.filter(({ change }) => change !== 0));
    return shown.filter(({ taken }) => taken).map(({ territory }) => territory);
  }

  /** @param {Point} at @param {boolean} finger */
  #territoryAt(at, finger) {
    const { left, top } = this.#surface.getBoundingClientRect();
    const landAt = (/** @type {Point} */ [x, y]) => this.#land.at(left + x, top + y);
    return tappedTerritory(at, this.#overlay.boxes(), this.#scene.legal, finger, landAt);
  }

  /** @param {number | null} territory @param {boolean} secondary */
  #pick(territory, secondary) {
    if (territory === null) return;
    this.#mark("named", territory);
    this.#mark("tapped", this.#scene.legal.includes(territory) ? territory : null);
    clearTimeout(this.#tapTimer);
    this.#tapTimer = setTimeout(() => {
      this.#mark("named", null);
      this.#mark("tapped", null);
    }, TAP_MS);
    this.#options.onPick?.(territory, secondary);
  }

  /** @param {keyof Overlay["marked"]} kind @param {number | null} territory */
  #mark(kind, territory) {
    if (this.#overlay.marked[kind] === territory) return;
    this.#overlay.marked[kind] = territory;
    if (kind === "hovered") {
      this.#surface.style.cursor =
        territory !== null && this.#scene.legal.includes(territory) ? "pointer" : "";
    }
    this.#redraw();
  }

  /** @param {number[]} territories */
  #showLocated(territories) {
    clearTimeout(this.#locateTimer);
    this.#overlay.locate(territories);
    this.#redraw();
  }

  /** A screen reader scrolls to what it reads. That becomes a pan, and the surface goes back to its place. */
  #scrolled() {
    const { scrollLeft, scrollTop } = this.#surface;
    const [dx, dy] = [SCROLL_HOME - scrollLeft, SCROLL_HOME - scrollTop];
    if (Math.hypot(dx, dy) < 2) return;
    this.#surface.scrollTo(SCROLL_HOME, SCROLL_HOME);
    if (scrollLeft === 0) return; // as after being hidden or moved
    this.#camera.pan(dx, dy);
    this.#follower.movedByHand();
  }

  #resize() {
    const camera = this.#camera;
    const { clientWidth: width, clientHeight: height } = this.#root;
    this.#surface.scrollTo(SCROLL_HOME, SCROLL_HOME);
    if (width === 0 || height === 0 || (width === camera.width && height === camera.height)) return;
    const centre = camera.toWorld(camera.middle);
    const wasWhole = camera.width === 0 || camera.goal.scale <= camera.whole.scale * 1.01;
    const widthChanged = width !== camera.width;
    camera.resize(width, height, this.#controls?.arrange(width, height) ?? { left: 0, bottom: 0 });
    // Text is larger on a large screen, and on a map of few territories.
    const roomy = Math.max(Math.min(width / 1300, height / 730), (camera.whole.scale * camera.spacing) / 100);
    if (this.#options.large) this.#sizeForSofa();
    else this.#follower.textScale = clamped(roomy, 1, 1.5);
    this.#overlay.resize(this.#follower.textScale, Boolean(this.#options.large));
    // When only the height changes, a panel has opened, and the map must not slip from under a finger.
    if (widthChanged) {
      camera.jump(wasWhole ? camera.whole : camera.framing([centre], camera.scale, 0, centre, camera.middle));
    }
    this.#follower.resized(this.#scene, wasWhole);
    cancelAnimationFrame(this.#frame);
    this.#draw();
  }

  /** Text gives way a little, if the whole map then stays on show. A larger map follows the moves instead. */
  #sizeForSofa() {
    const [camera, follower] = [this.#camera, this.#follower];
    const wanted = Math.max(Math.min(innerWidth / 960, innerHeight / 540), 1);
    const fitting = (camera.whole.scale * camera.spacing) / SOFA_SPACING;
    follower.isFixed = fitting >= 0.7 * wanted;
    follower.textScale = follower.isFixed ? Math.min(fitting, Math.max(wanted, 0.6 * fitting)) : wanted;
  }

  #redraw() {
    if (!this.#isDestroyed) this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const [camera, now] = [this.#camera, performance.now()];
    this.#frame = 0;
    if (camera.width === 0) return;
    this.#scrolled(); // moving the board within the page resets its scrolling, with no event
    const flying = camera.advance(now);
    const viewport = `${camera.x} ${camera.y} ${camera.scale}`;
    if (viewport !== this.#seen.viewport) this.#seen = { viewport, since: now };
    const resting = now - this.#seen.since > REST_MS;
    this.#land.place(camera, resting, this.#follower.textScale);
    if (this.#overlay.draw(now, resting) || flying || !resting) this.#redraw();
  }
}
