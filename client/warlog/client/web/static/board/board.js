import { Camera } from "./camera.js";
import { BoardControls } from "./controls.js";
import { Director } from "./director.js";
import { clamped } from "./geometry.js";
import { Gestures } from "./gestures.js";
import { Land } from "./land.js";
import { Overlay } from "./overlay.js";
import { meantByTap } from "./picking.js";
import { Pins } from "./pins.js";
import { BLANK_SCENE } from "./scene.js";
import { Survey } from "./survey.js";

/** @import { Picture, Point, Scene } from "./scene.js" */

const BOARD_HELP = "Map. Arrow keys move, N goes to the next that can be picked, Enter picks.";
const REST_MS = 140; // after the camera stops, before the land is drawn again sharply
const TAP_MS = 1500; // for so long a tap names its territory, and marks it if no scene comes
const MOST_CHANGES = 8; // more at once are a jump in time, not a move
const SCROLL_HOME = 30000; // as in board.css

/** The map of a game: it shows scenes, and reports which territory is picked. */
export class Board {
  #root = document.createElement("div");
  #surface = document.createElement("div");
  #life = new AbortController();
  #resizes = new ResizeObserver(() => this.#resize());
  #scene = BLANK_SCENE;
  #byContinent = false;
  #frame = 0;
  #seen = { shot: "", since: 0 };
  #tapTimer = 0;
  #options;
  #camera;
  #director;
  #land;
  #overlay;
  #pins;
  #gestures;
  #controls;

  /**
   * @param {HTMLElement} container Which the board fills. @param {Picture} picture
   * @param {{ onPick?(territory: number, secondary: boolean): void, large?: boolean, still?: boolean }} options
   *   `large` has type for across a room, and `still` has no controls.
   */
  constructor(container, picture, options = {}) {
    const survey = new Survey(picture);
    this.#options = options;
    this.#camera = new Camera(picture.size, survey.spacing, () => this.#redraw());
    this.#director = new Director(this.#camera, survey.points);
    this.#land = new Land(picture, survey.spacing);
    this.#overlay = new Overlay(picture, survey, this.#camera);
    this.#gestures = new Gestures(this.#surface, this.#camera, this.#director, {
      tap: (at, secondary, finger) => this.#pick(this.#meant(at, finger), secondary),
      hover: (at) => this.#mark("hovered", at && this.#meant(at, false)),
    });
    this.#pins = new Pins(picture, survey, {
      pick: (territory, secondary) => this.#pick(territory, secondary),
      // A screen reader may click with no pointer at all.
      click: (territory) => performance.now() - this.#gestures.lifted > 500 && this.#pick(territory, false),
      focus: (territory) => {
        this.#mark("focused", territory);
        if (territory !== null) this.#director.reveal(territory);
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

  /** @param {Scene} given Kept as it is, so a change needs new arrays. */
  show(given) {
    const [before, scene] = [this.#scene, { ...given }];
    this.#scene = scene;
    if (scene.byContinent !== before.byContinent) this.#byContinent = scene.byContinent;
    this.#overlay.marked.tapped = null;
    this.#paint(scene.move !== before.move && before !== BLANK_SCENE ? this.#animate(before, scene) : []);
    this.#director.show(before, scene);
  }

  destroy() {
    this.#life.abort();
    this.#resizes.disconnect();
    this.#director.stop();
    this.#gestures.stop();
    clearTimeout(this.#tapTimer);
    this.#root.remove();
    cancelAnimationFrame(this.#frame);
  }

  #makeControls() {
    const [camera, director] = [this.#camera, this.#director];
    const actions = {
      whole() {
        camera.fly(camera.whole);
        director.steered(true);
      },
      /** @param {number} factor */
      zoom: (factor) => {
        const { focused } = this.#overlay.marked;
        const about =
          focused === null ? camera.middle : camera.toScreen(director.points[focused], camera.goal);
        camera.fly(camera.zoomed(factor, about));
        director.steered();
      },
      continents: () => {
        this.#byContinent = !this.#byContinent;
        this.#paint([]);
      },
    };
    return new BoardControls(actions, this.#life.signal);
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
    const shown = changed.length > MOST_CHANGES ? [] : changed;
    this.#overlay.animate(shown.filter(({ change }) => change !== 0));
    return shown.filter(({ taken }) => taken).map(({ territory }) => territory);
  }

  /** @param {Point} at @param {boolean} finger */
  #meant(at, finger) {
    const { left, top } = this.#surface.getBoundingClientRect();
    const landAt = (/** @type {Point} */ [x, y]) => this.#land.at(left + x, top + y);
    return meantByTap(at, this.#overlay.boxes(), this.#scene.legal, finger, landAt);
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

  /** A screen reader scrolls to what it reads. That becomes a pan, and the surface goes back to its place. */
  #scrolled() {
    const { scrollLeft, scrollTop } = this.#surface;
    const [dx, dy] = [SCROLL_HOME - scrollLeft, SCROLL_HOME - scrollTop];
    if (Math.hypot(dx, dy) < 2) return;
    this.#surface.scrollTo(SCROLL_HOME, SCROLL_HOME);
    if (scrollLeft === 0) return; // as after being hidden or moved
    this.#camera.pan(dx, dy);
    this.#director.steered();
  }

  #resize() {
    const camera = this.#camera;
    const { clientWidth: width, clientHeight: height } = this.#root;
    this.#surface.scrollTo(SCROLL_HOME, SCROLL_HOME);
    if (width === 0 || height === 0 || (width === camera.width && height === camera.height)) return;
    const centre = camera.toWorld(camera.middle);
    const wasWhole = camera.width === 0 || camera.goal.scale <= camera.whole.scale * 1.01;
    const turned = width !== camera.width;
    camera.resize(width, height, this.#controls?.strip() ?? { left: 0, bottom: 0 });
    // Type is larger on a large screen, and on a map of few territories.
    const roomy = Math.max(Math.min(width / 1300, height / 730), (camera.whole.scale * camera.spacing) / 100);
    const television = Math.max(Math.min(width / 1160, height / 650), 1);
    this.#director.unit = this.#options.large ? television : clamped(roomy, 1, 1.5);
    this.#overlay.resize(this.#director.unit);
    // When only the height changes, a panel has opened, and the map must not slip from under a finger.
    if (turned) {
      camera.jump(wasWhole ? camera.whole : camera.framing([centre], camera.scale, 0, centre, camera.middle));
    }
    this.#director.resized(this.#scene, wasWhole);
    cancelAnimationFrame(this.#frame);
    this.#draw();
  }

  #redraw() {
    if (!this.#life.signal.aborted) this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const [camera, now] = [this.#camera, performance.now()];
    this.#frame = 0;
    if (camera.width === 0) return;
    this.#scrolled(); // moving the board within the page resets its scrolling, with no event
    const flying = camera.advance(now);
    const shot = `${camera.x} ${camera.y} ${camera.scale}`;
    if (shot !== this.#seen.shot) this.#seen = { shot, since: now };
    const resting = now - this.#seen.since > REST_MS;
    this.#land.place(camera, resting, this.#director.unit);
    if (this.#overlay.draw(now, resting) || flying || !resting) this.#redraw();
  }
}
