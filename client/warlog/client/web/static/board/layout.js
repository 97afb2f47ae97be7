// Where badges, tags, names and captions go at one scale. Panning changes none of it.

import { arrowCurve } from "./arrows.js";
import { clamped, distanceBetween } from "./geometry.js";
import { Occupancy } from "./occupancy.js";
import { BOARD_PAPER, continentFill, UNCLAIMED } from "./palette.js";
import { arrowsOf, selectedTerritories, sideOn, stepsOf } from "./scene.js";

/** @import { Box } from "./geometry.js" */
/** @import { Metrics } from "./metrics.js" */
/** @import { Picture, Point, Scene } from "./scene.js" */
/** @import { Detail, Sprite, Sprites } from "./sprites.js" */

/**
 * A box in pixels from the world's corner, at the layout's scale. It keeps its distance from `anchor` while
 * the scale changes a little. Its sprite is only drawn once it comes into view.
 * @typedef {Box & { anchor: Point, sprite: () => Sprite, isShort?: boolean }} Placed
 */

/** The least spacing of labels on screen at which badges have their full size, and at which they have numbers. */
export const FULL_SPACING = 46;
export const SMALL_SPACING = 21;

const NAME_TYPE = 11.5;
const CAPTION_FILL = "#9dbcdb";
/** Where a flag may stand, nearest first: across in its own widths, and down in its heights. */
const FLAG_SPOTS = steps(1.5, 1 / 8)
  .flatMap((dx) => steps(9, 1 / 3).map((dy) => ({ dx, dy })))
  .map(({ dx, dy }) => ({ dx, dy, far: Math.hypot(5 * Math.max(Math.abs(dx) - 0.5, 0), dy) + Math.abs(dx) }))
  .sort((a, b) => a.far - b.far);
/** Where a badge may stand if another would hide it, nearest first, in its own heights. */
const BADGE_SPOTS = steps(5, 1 / 2)
  .flatMap((dx) => steps(5, 1 / 2).map((dy) => ({ dx, dy })))
  .sort((a, b) => Math.hypot(a.dx, a.dy) - Math.hypot(b.dx, b.dy));
const BADGE_RIM = 0.15; // the share of a badge's height that another may cover, since nothing is written there

export class Layout {
  /** @type {Map<number, Placed>} */
  tags = new Map();
  /** @type {Map<number, Placed>} */
  names = new Map();
  /** The names of lost and located land, which always show, if need be at the end of a line. @type {Map<number, Placed>} */
  flags = new Map();
  /** The flags and names that a line joins to their badges. @type {Map<number, Placed>} */
  poles = new Map();
  /** The territories whose badges stand off, at the end of a line. @type {number[]} */
  displaced = [];
  /** @type {Placed[]} */
  captions = [];
  #occupied = new Occupancy();
  /** Covered only if there is no other place: short lanes, barriers, and the shafts of arrows. */
  #preferClear = new Occupancy();

  /**
   * @param {{ picture: Picture, metrics: Metrics, sprites: Sprites, scene: Scene, byContinent: boolean,
   *   located?: number[], covered?: Box[] }} view
   * @param {number} scale @param {boolean} brief Leaves out most names, which take the longest.
   */
  constructor(
    { picture, metrics, sprites, scene, byContinent, located = [], covered = [] },
    scale,
    brief = false,
  ) {
    this.picture = picture;
    this.metrics = metrics;
    this.sprites = sprites;
    this.scene = scene;
    this.scale = scale;
    this.brief = brief;
    const [spacing, room] = [metrics.spacing, metrics.room].map((gap) => (gap * scale) / sprites.textScale);
    /** @type {Detail} */
    this.detail = spacing >= FULL_SPACING ? "full" : room >= SMALL_SPACING ? "small" : "tiny";
    const chosen = selectedTerritories(scene);
    const flagged = new Set([...located, ...scene.lost]);
    this.badges = this.#badges(new Set(chosen), flagged);
    if (this.detail !== "tiny") {
      this.#separate(metrics.close);
      this.#moveHiddenBadges();
    }
    for (const territory of this.detail === "tiny" ? flagged : this.badges.keys()) {
      this.#occupied.add(this.badges[territory]);
    }
    for (const { x, y, width, height } of covered) {
      this.#occupied.add({ x: x * scale, y: y * scale, width: width * scale, height: height * scale });
    }
    this.#keepClear();
    this.#tag();
    for (const territory of flagged) this.#flag(territory);
    const named = new Set([...chosen, ...(this.detail === "full" && !brief ? this.badges.keys() : [])]);
    for (const territory of named) if (!this.flags.has(territory)) this.#name(territory);
    for (const continent of picture.continents.keys()) this.#caption(continent, byContinent);
  }

  /** @param {number} territory */
  namesInFull(territory) {
    const name = this.flags.get(territory) ?? this.names.get(territory);
    return name !== undefined && !name.isShort;
  }

  /** @param {Set<number>} chosen @param {Set<number>} flagged @returns {Placed[]} */
  #badges(chosen, flagged) {
    const { scene, sprites, scale } = this;
    const capitals = new Set(scene.capitals);
    return this.picture.territories.map(({ label }, territory) => {
      const [side, lit, capital] = [sideOn(scene, territory), chosen.has(territory), capitals.has(territory)];
      const detail =
        this.detail === "tiny" && (lit || capital || flagged.has(territory)) ? "small" : this.detail;
      if (side?.colour === UNCLAIMED && detail !== "tiny") {
        return placedAt(label[0] * scale, label[1] * scale, label, sprites.tag("free", detail, BOARD_PAPER));
      }
      const sprite = side
        ? sprites.badge(side.colour, scene.armies[territory], detail, capital, lit)
        : sprites.words(detail === "tiny" ? "" : "?", 13, CAPTION_FILL);
      return placedAt(label[0] * scale, label[1] * scale, label, sprite);
    });
  }

  /** Moves overlapping badges apart. Each still covers its own label point. @param {[number, number][]} pairs */
  #separate(pairs) {
    /** @param {Placed} badge @param {number} dx @param {number} dy */
    const nudge = (badge, dx, dy) => {
      const [x, y] = [badge.anchor[0] * this.scale, badge.anchor[1] * this.scale];
      badge.x = clamped(badge.x + dx, x - badge.width * 0.4, x + badge.width * 0.4);
      badge.y = clamped(badge.y + dy, y - badge.height * 0.45, y + badge.height * 0.45);
    };
    for (let pass = 0, crowded = true; crowded && pass < 6; pass++) {
      crowded = false;
      for (const pair of pairs) {
        const [a, b] = [this.badges[pair[0]], this.badges[pair[1]]];
        const across = (a.width + b.width) / 2 + 1 - Math.abs(a.x - b.x);
        const down = (a.height + b.height) / 2 + 1 - Math.abs(a.y - b.y);
        if (across <= 0.1 || down <= 0.1) continue;
        const dx = across < down ? (Math.sign(a.x - b.x) * across) / 2 : 0;
        const dy = across < down ? 0 : ((Math.sign(a.y - b.y) || 1) * down) / 2;
        nudge(a, dx, dy);
        nudge(b, -dx, -dy);
        crowded = true;
      }
    }
  }

  /** Where nudging was not enough, a badge goes to the nearest free place. */
  #moveHiddenBadges() {
    const taken = new Occupancy();
    const hidden = [...this.badges.keys()].filter((territory) => {
      const badge = this.badges[territory];
      const rim = 2 * BADGE_RIM * badge.height;
      const isClear = taken.hasRoom({ ...badge, width: badge.width - rim - 4, height: badge.height - rim });
      if (isClear) taken.add(badge);
      return !isClear;
    });
    for (const territory of hidden) {
      const badge = this.badges[territory];
      const [x, y] = [badge.anchor[0] * this.scale, badge.anchor[1] * this.scale];
      for (const { dx, dy } of BADGE_SPOTS) {
        const spot = { ...badge, x: x + dx * badge.height, y: y + dy * badge.height };
        if (!taken.hasRoom(spot)) continue;
        this.badges[territory] = spot;
        this.displaced.push(territory);
        break;
      }
      taken.add(this.badges[territory]);
    }
  }

  #keepClear() {
    const { badges, scale, sprites } = this;
    const square = (/** @type {Point} */ [x, y], /** @type {number} */ size) => ({
      x,
      y,
      width: size,
      height: size,
    });
    for (const [x, y] of this.metrics.smallMarks) this.#preferClear.add(square([x * scale, y * scale], 2));
    for (const { from, to } of arrowsOf(this.scene)) {
      const curve = arrowCurve(badges[from], badges[to]);
      for (const point of curve) {
        const inHead = distanceBetween(point, curve[curve.length - 1]) < 12 * sprites.textScale;
        (inHead ? this.#occupied : this.#preferClear).add(square(point, 6 * sprites.textScale));
      }
    }
  }

  #tag() {
    const { scene, sprites, detail } = this;
    const tags = new Map(
      stepsOf(scene).map((territory, step) => [territory, sprites.tag(String(step + 1), detail, "#fff")]),
    );
    for (const { territory, tag } of scene.targets) if (tag) tags.set(territory, sprites.tag(tag, detail));
    for (const [territory, sprite] of tags) {
      const { x, y, width, height, anchor } = this.badges[territory];
      const [across, down] = [(width + sprite.width) / 2 + 2.5, (height + sprite.height) / 2 + 1];
      const at = (/** @type {number} */ dx, /** @type {number} */ dy) =>
        placedAt(x + dx, y + dy, anchor, sprite);
      const spots = [at(0, -down), at(across, 0), at(-across, 0), at(0, down)];
      this.tags.set(territory, this.#claim(spots) ?? spots[0]);
    }
  }

  /** @param {number} territory */
  #flag(territory) {
    const { sprites, detail } = this;
    const isLost = this.scene.lost.includes(territory);
    const spot = this.#standOff(territory, (text) =>
      isLost ? sprites.lostTag(text, detail) : sprites.tag(text, detail, "#fff"),
    );
    if (spot) this.flags.set(territory, spot);
  }

  /** A television cannot be asked for a name, so there it may stand off. @param {number} territory */
  #name(territory) {
    const { sprites } = this;
    const spot =
      this.#claim(this.#spotsForName(territory)) ??
      (sprites.isLarge ? this.#standOff(territory, (text) => sprites.words(text, NAME_TYPE), 0) : null);
    if (spot) this.names.set(territory, spot);
  }

  /**
   * Claims the nearest free place for a name, with a line from its badge.
   * @param {number} territory @param {(text: string) => Sprite} spriteOf
   * @param {number} shortFrom From this far on it has the short name, which finds room sooner.
   */
  #standOff(territory, spriteOf, shortFrom = 3) {
    const { name, short } = this.picture.territories[territory];
    const [whole, brief] = [name, short].map(spriteOf);
    const badge = this.badges[territory];
    const [right, bottom] = this.picture.size.map((extent) => extent * this.scale);
    for (const { dx, dy, far } of FLAG_SPOTS) {
      const sprite = far < shortFrom ? whole : brief;
      const x = clamped(badge.x + dx * sprite.width, sprite.width / 2, right - sprite.width / 2);
      const y = clamped(badge.y + dy * sprite.height, sprite.height / 2, bottom - sprite.height / 2);
      const spot = this.#claim([{ ...placedAt(x, y, badge.anchor, sprite), isShort: sprite !== whole }]);
      if (!spot) continue;
      this.poles.set(territory, spot);
      return spot;
    }
    return null;
  }

  /** Below the badge or else above it, and in full only where there is room to spare. @param {number} territory */
  *#spotsForName(territory) {
    const { sprites } = this;
    const { name, short } = this.picture.territories[territory];
    const { x, y, anchor, ...badge } = this.badges[territory];
    const height = NAME_TYPE * 1.1 * sprites.textScale;
    const roomy = sprites.widthOfWords(name, NAME_TYPE) <= this.metrics.gaps[territory] * this.scale;
    for (const side of [1, -1]) {
      for (const text of new Set(roomy ? [name, short] : [short])) {
        const width = sprites.widthOfWords(text, NAME_TYPE);
        const slide = Math.max(width - badge.width, 0) / 2;
        const sprite = () => sprites.words(text, NAME_TYPE);
        for (const dx of [0, -slide, slide]) {
          yield {
            x: x + dx,
            y: y + side * ((badge.height + height) / 2 + 1.5),
            width,
            height,
            anchor,
            sprite,
            isShort: text !== name,
          };
        }
      }
    }
  }

  /** At sea if it can be, and with its name if there is room. @param {number} continent @param {boolean} tinted */
  #caption(continent, tinted) {
    const { scene, sprites, scale, metrics } = this;
    const { name, bonus, caption: anchor } = this.picture.continents[continent];
    const holder = scene.sides[scene.holders[continent] ?? -1]?.colour ?? null;
    const fill = tinted ? continentFill(continent, false) : CAPTION_FILL;
    const forms = [true, false].map((stacked) => sprites.caption(name, bonus, holder, fill, stacked));
    const { textScale } = sprites;
    const shifts = sprites.isLarge
      ? { across: steps(60 * textScale, 20 * textScale), down: steps(72 * textScale, 8 * textScale) }
      : { across: [0, -14, 14], down: [0, -8, 8, -16, 16] };
    const [rightmost, lowest] = this.picture.size.map((extent) => extent * scale);
    /** @type {{ spot: Placed, cost: number }[]} */
    const options = [];
    for (const [form, sprite] of [...forms, sprites.caption("", bonus, holder, fill, false)].entries()) {
      for (const dx of shifts.across) {
        for (const dy of shifts.down) {
          const x = clamped(anchor[0] * scale + dx, sprite.width / 2, rightmost - sprite.width / 2);
          const y = clamped(anchor[1] * scale + dy, sprite.height / 2, lowest - sprite.height / 2);
          const ashore = (/** @type {number} */ across, /** @type {number} */ down) =>
            metrics.isLand((x + across * sprite.width) / scale, (y + down * sprite.height) / scale);
          const covered = [-0.45, -0.15, 0.15, 0.45].filter(
            (at) => ashore(at, -0.4) || ashore(at, 0.4),
          ).length;
          const onLand = sprites.isLarge ? 5 * covered : covered;
          const cost =
            [0, 0.5, this.detail === "full" ? 5 : 1.7][form] + onLand + Math.hypot(dx, dy) / (40 * textScale);
          options.push({ spot: placedAt(x, y, anchor, sprite), cost });
        }
      }
    }
    const spots = options.sort((a, b) => a.cost - b.cost).map(({ spot }) => spot);
    const spot = this.#claim(spots);
    if (spot) this.captions.push(spot);
  }

  /** Takes the first that is free, if possible one that covers nothing at all. @param {Iterable<Placed>} spots */
  #claim(spots) {
    let best = null;
    for (const spot of spots) {
      if (!this.#occupied.hasRoom(spot)) continue;
      const clear = this.#preferClear.hasRoom(spot);
      if (clear || !best) best = spot;
      if (clear) break;
    }
    if (best) this.#occupied.add(best);
    return best;
  }
}

/** @param {number} x @param {number} y @param {Point} anchor @param {Sprite} sprite @returns {Placed} */
function placedAt(x, y, anchor, sprite) {
  return { x, y, width: sprite.width, height: sprite.height, anchor, sprite: () => sprite };
}

/** From `most` down to its negative. @param {number} most @param {number} step */
function steps(most, step) {
  return Array.from({ length: Math.round((2 * most) / step) + 1 }, (_, count) => most - count * step);
}
