import { drawArrow } from "./arrows.js";
import { prefersReducedMotion } from "./camera.js";
import { clamped, distanceToBox } from "./geometry.js";
import { Layout } from "./layout.js";
import { BOARD_INK, BOARD_KEY, BOARD_LOST } from "./palette.js";
import { portalCurve, portalPath } from "./portals.js";
import { arrowsOf, BLANK_SCENE, hasRoute, routeOf, selectedTerritories, startsOf } from "./scene.js";
import { contextOf, Sprites } from "./sprites.js";

/** @import { Camera } from "./camera.js" */
/** @import { Box } from "./geometry.js" */
/** @import { Metrics } from "./metrics.js" */
/** @import { Placed } from "./layout.js" */
/** @import { Picture, Point, Scene } from "./scene.js" */

const ARROW_MS = 260;
const FLOAT_MS = 1100;
const RELAYOUT_ZOOM = 1.15;
const LARGE_MAP = 200;

/** A canvas over the land, for everything that keeps its size as the map zooms. */
export class Overlay {
  element = document.createElement("canvas");
  /** @type {Record<"hovered" | "focused" | "tapped" | "named", number | null>} */
  marked = { hovered: null, focused: null, tapped: null, named: null };
  #context = contextOf(this.element);
  #sprites = new Sprites("sans-serif", 1, 1);
  #scene = BLANK_SCENE;
  #byContinent = false;
  /** @type {number[]} */
  #located = [];
  /** @type {Box[]} */
  #covered = [];
  /** @type {Layout | null} */
  #layout = null;
  /** @type {{ territory: number, change: number, start: number }[]} */
  #floats = [];
  #moveStart = -Infinity;

  /** @param {Picture} picture @param {Metrics} metrics @param {Camera} camera */
  constructor(picture, metrics, camera) {
    this.picture = picture;
    this.metrics = metrics;
    this.camera = camera;
    this.element.className = "board-overlay";
    this.element.setAttribute("aria-hidden", "true");
  }

  /** @param {number} textScale @param {boolean} isLarge Whether it is read from across a room. */
  resize(textScale, isLarge) {
    const density = Math.min(devicePixelRatio, 3);
    this.element.width = Math.round(this.camera.width * density);
    this.element.height = Math.round(this.camera.height * density);
    if (textScale === this.#sprites.textScale && density === this.#sprites.density && this.#layout) return;
    this.#sprites = new Sprites(getComputedStyle(this.element).fontFamily, textScale, density, isLarge);
    this.#layout = null;
  }

  /** @param {Scene} scene @param {boolean} byContinent */
  show(scene, byContinent) {
    [this.#scene, this.#byContinent, this.#layout] = [scene, byContinent, null];
  }

  /** @param {number[]} territories */
  locate(territories) {
    if (territories.length + this.#located.length > 0) [this.#located, this.#layout] = [territories, null];
  }

  /** @param {Box[]} boxes The parts of the world that lie under panels. */
  cover(boxes) {
    [this.#covered, this.#layout] = [boxes, null];
  }

  /** Starts to show a move. @param {{ territory: number, change: number }[]} changes In armies. */
  animate(changes) {
    const start = performance.now();
    const others = this.#floats.filter((old) =>
      changes.every(({ territory }) => territory !== old.territory),
    );
    this.#floats = [...others, ...changes.map((change) => ({ ...change, start }))];
    this.#moveStart = start;
  }

  /** Where each territory's badge is on screen, and its tag and flag if it has them. */
  boxes() {
    const layout = this.#laidOut(false);
    return {
      badges: layout.badges.map((badge) => this.#onScreen(badge, layout)),
      tags: [...layout.tags, ...layout.flags].map(([territory, tag]) => ({
        territory,
        box: this.#onScreen(tag, layout),
      })),
    };
  }

  /** Returns whether there is more to animate. @param {number} now @param {boolean} resting */
  draw(now, resting) {
    const [context, scene, layout] = [this.#context, this.#scene, this.#laidOut(resting)];
    const { density, textScale } = this.#sprites;
    const { hovered, focused, tapped, named } = this.marked;
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, this.camera.width + 1, this.camera.height + 1);
    Object.assign(context, { lineJoin: "round", lineCap: "round" });

    const width = (layout.detail === "full" ? 2 : 1.3) * textScale;
    this.#tape(scene.lost, width);
    for (const territory of this.#located) this.#outline(territory, BOARD_INK, width * 3.2, "#ffffff40");
    for (const territory of this.#located) this.#outline(territory, "#fff", width * 1.6, "#0000");
    if (named !== null && named !== tapped) this.#outline(named, "#fff", width, "#0000");
    if (hovered !== null) this.#outline(hovered, "#fff9", width * 0.7, "#ffffff1f");
    const starts = startsOf(scene);
    for (const territory of hasRoute(scene) ? routeOf(scene) : scene.flash) {
      this.#outline(territory, "#fff", width, starts.includes(territory) ? "#ffffff73" : "#0000");
    }
    if (tapped !== null) this.#outline(tapped, "#fff", width, "#ffffff73");
    if (focused !== null) {
      this.#outline(focused, BOARD_INK, width * 3.2, "#0000");
      this.#outline(focused, BOARD_KEY, width * 1.6, "#0000");
    }
    this.#portals([hovered, focused, named, ...starts], width);
    if (layout.detail !== "tiny") this.#portalEnds(layout, width);

    const grown =
      hasRoute(scene) || prefersReducedMotion() ? 1 : clamped((now - this.#moveStart) / ARROW_MS, 0, 1);
    for (const { from, to } of arrowsOf(scene)) this.#arrow(from, to, layout, 2.1 * width, grown);
    // Up to a thousand tiny marks are too many for every frame, and cannot be read in motion anyway.
    const skipBadges = layout.detail === "tiny" && !resting;
    const badges = skipBadges
      ? [...selectedTerritories(scene), ...layout.flags.keys()].map((territory) => layout.badges[territory])
      : layout.badges;
    const middleOf = (/** @type {Placed} */ placed) => {
      const { x, y } = this.#onScreen(placed, layout);
      return /** @type {Point} */ ([x, y]);
    };
    for (const [territory, label] of layout.poles)
      this.#pole(middleOf(layout.badges[territory]), middleOf(label));
    for (const badge of layout.displaced.map((territory) => layout.badges[territory])) {
      this.#pole(this.camera.toScreen(badge.anchor), middleOf(badge));
    }
    const labels = [...layout.flags.values(), ...layout.tags.values()];
    this.#stamp([...layout.captions, ...layout.names.values(), ...badges, ...labels], layout);
    for (const territory of new Set([hovered, focused, named])) {
      if (territory !== null && !layout.namesInFull(territory)) this.#callOut(territory, layout);
    }
    this.#float(now, layout);
    return grown < 1 || this.#floats.length > 0;
  }

  /** While the camera moves, a layout is reused for a few frames, and a large map omits most names. @param {boolean} resting */
  #laidOut(resting) {
    const zoom = this.camera.scale / (this.#layout?.scale ?? 1);
    const stale = resting ? zoom !== 1 || this.#layout?.brief : Math.max(zoom, 1 / zoom) > RELAYOUT_ZOOM;
    if (!this.#layout || stale) {
      const { picture, metrics } = this;
      const view = {
        picture,
        metrics,
        sprites: this.#sprites,
        scene: this.#scene,
        byContinent: this.#byContinent,
        located: this.#located,
        covered: this.#covered,
      };
      this.#layout = new Layout(view, this.camera.scale, !resting && metrics.points.length > LARGE_MAP);
    }
    return this.#layout;
  }

  /** @param {Placed} placed @param {Layout} layout @returns {Box} */
  #onScreen({ x, y, width, height, anchor }, layout) {
    const { camera } = this;
    const zoom = camera.scale - layout.scale;
    return { x: x + anchor[0] * zoom + camera.x, y: y + anchor[1] * zoom + camera.y, width, height };
  }

  /** @param {Placed[]} all @param {Layout} layout */
  #stamp(all, layout) {
    for (const placed of all) {
      const { x, y, width, height } = this.#onScreen(placed, layout);
      const seen =
        x > -width && y > -height && x < this.camera.width + width && y < this.camera.height + height;
      if (seen) this.#sprites.stamp(this.#context, placed.sprite(), x, y);
    }
  }

  /** @param {number} territory @param {string} colour @param {number} width @param {string} fill */
  #outline(territory, colour, width, fill) {
    this.#trace(this.picture.territories[territory].path, colour, width, fill);
  }

  /** Red and white, like the tape round an accident: it shows on any land, and in fog. @param {number[]} territories @param {number} width */
  #tape(territories, width) {
    if (territories.length === 0) return;
    const context = this.#context;
    const path = territories.map((territory) => this.picture.territories[territory].path).join("");
    this.#trace(path, BOARD_INK, width * 3.8, "#0000");
    this.#trace(path, "#fff", width * 2.4, "#0000");
    context.save();
    context.lineCap = "butt";
    context.setLineDash([(width * 3.4) / this.camera.scale]);
    this.#trace(path, BOARD_LOST, width * 2.4, "#0000");
    context.restore();
  }

  /** Joins a name to its badge, or a badge to its land. @param {Point} from @param {Point} to */
  #pole(from, to) {
    const line = new Path2D(`M${from} ${to}`);
    const { textScale } = this.#sprites;
    Object.assign(this.#context, { strokeStyle: BOARD_INK, lineWidth: 3.5 * textScale }).stroke(line);
    Object.assign(this.#context, { strokeStyle: "#fff", lineWidth: 1.5 * textScale }).stroke(line);
  }

  /** @param {string} path In the world. @param {string} colour @param {number} width @param {string} fill */
  #trace(path, colour, width, fill) {
    const [context, { x, y, scale }, shape] = [this.#context, this.camera, new Path2D(path)];
    context.save();
    context.transform(scale, 0, 0, scale, x, y);
    Object.assign(context, { strokeStyle: colour, lineWidth: width / scale, fillStyle: fill });
    context.fill(shape, "evenodd");
    context.stroke(shape);
    context.restore();
  }

  /** @param {(number | null)[]} territories @param {number} width */
  #portals(territories, width) {
    for (const portal of this.picture.portals) {
      if (!portal.ends.some((end) => territories.includes(end))) continue;
      const known = this.metrics.arcs.find((each) => each.portal === portal)?.curve;
      const { arc, head } = portalPath(
        portal,
        known ?? portalCurve(this.picture, portal, this.metrics.spacing),
      );
      this.#trace(arc, BOARD_INK, width * 2, "#0000");
      this.#trace(arc, "#fff", width * 0.8, "#0000");
      this.#trace(head, "#fff", width * 0.8, "#fff");
    }
  }

  /** A dot where an arc meets its own badges, to tell them from those that it only passes. @param {Layout} layout @param {number} width */
  #portalEnds(layout, width) {
    const dots = new Path2D();
    for (const { portal, curve } of this.metrics.arcs) {
      const points = curve.map((point) => this.camera.toScreen(point));
      for (const end of portal.ends) {
        const badge = this.#onScreen(layout.badges[end], layout);
        const dot = points.find((point) => distanceToBox(badge, point) > width);
        if (dot) dots.addPath(new Path2D(`M${dot}h.1`));
        points.reverse();
      }
    }
    Object.assign(this.#context, { strokeStyle: BOARD_INK, lineWidth: 6 * width }).stroke(dots);
    Object.assign(this.#context, { strokeStyle: "#fff", lineWidth: 4 * width }).stroke(dots);
  }

  /** @param {number} from @param {number} to @param {Layout} layout @param {number} width @param {number} grown */
  #arrow(from, to, layout, width, grown) {
    const [start, end] = [from, to].map((territory) => this.#onScreen(layout.badges[territory], layout));
    const wraps = this.picture.lanes.some(
      ({ ends, runs }) => runs.length > 1 && ends.includes(from) && ends.includes(to),
    );
    if (!wraps) return drawArrow(this.#context, start, end, width, grown);
    const sides = [0, this.picture.size[0]].map((x) => this.camera.toScreen([x, 0])[0]);
    const [out, back] = start.x < end.x ? sides : sides.reverse();
    drawArrow(this.#context, start, { x: out, y: start.y, width: 1, height: 1 }, width, grown);
    drawArrow(this.#context, { x: back, y: end.y, width: 1, height: 1 }, end, width, grown);
  }

  /** Names a territory whose whole name had no room. @param {number} territory @param {Layout} layout */
  #callOut(territory, layout) {
    const { x, y, height } = this.#onScreen(layout.badges[territory], layout);
    const sprite = this.#sprites.tag(this.picture.territories[territory].name, "full", "#fff");
    const inside = clamped(x, sprite.width / 2, this.camera.width - sprite.width / 2);
    const down = (height + sprite.height) / 2 + 2;
    const fitsBelow = y + down + sprite.height / 2 <= this.camera.height;
    this.#sprites.stamp(this.#context, sprite, inside, fitsBelow ? y + down : y - down);
  }

  /** @param {number} now @param {Layout} layout */
  #float(now, layout) {
    const [context, sprites] = [this.#context, this.#sprites];
    this.#floats = this.#floats.filter(({ start }) => now - start < FLOAT_MS);
    for (const { territory, change, start } of this.#floats) {
      const age = prefersReducedMotion() ? 0.3 : Math.max(now - start, 0) / FLOAT_MS;
      const { x, y, width } = this.#onScreen(layout.badges[territory], layout);
      const sprite =
        change > 0 ? sprites.words(`+${change}`, 18, "#b6ffce") : sprites.words(`−${-change}`, 18, "#ffc4bd");
      context.globalAlpha = Math.min(1, 4 * (1 - age));
      sprites.stamp(context, sprite, x + (width + sprite.width) / 2, y - (8 + 22 * age) * sprites.textScale);
    }
    context.globalAlpha = 1;
  }
}
