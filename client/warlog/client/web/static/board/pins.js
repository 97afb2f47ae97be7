import { svgShape } from "./palette.js";
import { ariaLabels, BLANK_SCENE } from "./scene.js";

/** @import { Metrics } from "./metrics.js" */
/** @import { Picture, Point, Scene } from "./scene.js" */

/** @type {Record<string, Point | undefined>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** An invisible button on each territory, for the keyboard and screen readers. Together they are one tab stop. */
export class Pins {
  #stop = 0;
  #scene = BLANK_SCENE;

  /**
   * @param {Picture} picture @param {Metrics} metrics
   * @param {{ pick(territory: number, secondary: boolean): void, click(territory: number): void,
   *   focus(territory: number | null): void }} on
   */
  constructor(picture, metrics, on) {
    this.picture = picture;
    this.metrics = metrics;
    this.on = on;
    this.pins = picture.territories.map(({ label: [cx, cy] }, territory) => {
      const r = Math.min(metrics.gaps[territory], metrics.spacing) * 0.3;
      const pin = svgShape("circle", { cx, cy, r, role: "button", tabindex: territory === 0 ? 0 : -1 });
      pin.addEventListener("click", () => on.click(territory));
      pin.addEventListener("keydown", (event) => this.#key(event, territory));
      pin.addEventListener("focus", () => this.#focused(territory));
      pin.addEventListener("blur", () => on.focus(null));
      return pin;
    });
    this.element = svgShape("g", { class: "board-pins" }, this.pins);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    for (const [territory, label] of ariaLabels(this.picture, scene).entries()) {
      const pin = this.pins[territory];
      if (pin.getAttribute("aria-label") !== label) pin.setAttribute("aria-label", label);
    }
    if (this.element.contains(document.activeElement)) return;
    this.#stopAt(
      scene.source ?? (scene.legal.includes(this.#stop) ? this.#stop : (scene.legal[0] ?? this.#stop)),
    );
  }

  /** @param {number} territory */
  #stopAt(territory) {
    this.pins[this.#stop].setAttribute("tabindex", "-1");
    this.pins[territory].setAttribute("tabindex", "0");
    this.#stop = territory;
  }

  /** @param {number} territory */
  #focused(territory) {
    const { territories, continents } = this.picture;
    const { continent, neighbours } = territories[territory];
    const borders = neighbours.map((other) => territories[other].name).join(", ");
    this.pins[territory].setAttribute(
      "aria-description",
      `In ${continents[continent].name}. Borders ${borders}.`,
    );
    this.#stopAt(territory);
    this.on.focus(territory);
  }

  /** @param {KeyboardEvent} event @param {number} territory */
  #key(event, territory) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const way = ARROW_KEYS[event.key];
    if (way) {
      this.pins[this.metrics.towards(territory, way)].focus({ preventScroll: true });
    } else if (event.key.toLowerCase() === "n") {
      this.pins[this.#nextLegal(territory, event.shiftKey)].focus({ preventScroll: true });
    } else if (event.key === "Enter" || event.key === " ") {
      this.on.pick(territory, event.shiftKey);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** The targets come first, and then whatever else may be picked. @param {number} territory @param {boolean} back */
  #nextLegal(territory, back) {
    const { targets, legal, source } = this.#scene;
    const round = [...new Set([source ?? [], targets.map((target) => target.territory), legal].flat())];
    if (back) round.reverse();
    return round[(round.indexOf(territory) + 1) % round.length] ?? territory;
  }
}
