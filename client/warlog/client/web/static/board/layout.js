// Where badges, tags, names and captions go at one scale. Panning changes none of it.

import { arrowCurve } from "./arrows.js";
import { captionSpots } from "./captions.js";
import { clamped, distanceBetween, steps } from "./geometry.js";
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
 * @typedef {Box & { anchor: Point, sprite: () => Sprite, isShort?: boolean, standsOff?: boolean }} Placed
 */

/** The least spacing of labels on screen at which badges have their full size, and at which they have numbers. */
export const FULL_SPACING = 46;
export const SMALL_SPACING = 21;

const NAME_TYPE = 11.5;
const NEAR = 2.5; // in the measure of FLAG_SPOTS: so short a line leaves no doubt whose a name is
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
  /** Covered only if there is no other place: lanes, barriers, portals, and the shafts of arrows. */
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
    for (const [territory, name] of this.names) if (name.isShort) this.#lengthen(territory, name);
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
    for (const [x, y] of [...this.metrics.marks, ...this.metrics.arcs.flatMap(({ curve }) => curve)]) {
      this.#preferClear.add(square([x * scale, y * scale], 3));
    }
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
    const within = this.#spotsOff(territory, (text) =>
      isLost ? sprites.lostTag(text, detail) : sprites.tag(text, detail, "#fff"),
    );
    const spot = this.#claim(within(NEAR)) ?? this.#claim(within(Infinity));
    if (!spot) return;
    this.flags.set(territory, spot);
    this.poles.set(territory, spot);
  }

  /** In full only where there is room to spare, until all have their places. @param {number} territory */
  #name(territory) {
    const { sprites } = this;
    const { name, short, code } = this.picture.territories[territory];
    const roomy = sprites.widthOfWords(name, NAME_TYPE) <= this.metrics.gaps[territory] * this.scale;
    const beside = this.#spotsBeside(territory, roomy ? [name, short] : [short]);
    const within = this.#spotsOff(territory, (text) => sprites.words(text, NAME_TYPE), 0);
    const spot =
      this.#claim(beside, 0) ??
      this.#claim(within(NEAR), 0) ??
      this.#claim(beside) ??
      // A television cannot be asked for a name.
      (sprites.isLarge ? this.#claim(within(Infinity)) : null) ??
      this.#claim(this.#spotsBeside(territory, [code])) ??
      this.#claim(within(2 * NEAR));
    if (!spot) return;
    this.names.set(territory, spot);
    if (spot.standsOff) this.poles.set(territory, spot);
  }

  /** Puts the whole name in place of a short one, if it hides nothing. @param {number} territory @param {Placed} short */
  #lengthen(territory, short) {
    this.#occupied.remove(short);
    const badge = this.badges[territory];
    const spots = this.#spotsBeside(territory, [this.picture.territories[territory].name]);
    // Slid far aside, a long name would seem to be the next badge's.
    const whole = this.#claim(
      spots.filter(({ x }) => Math.abs(x - badge.x) <= badge.width / 2),
      0,
    );
    if (!whole) return this.#occupied.add(short);
    this.names.set(territory, whole);
    this.poles.delete(territory);
  }

  /**
   * Places for a name at the end of a line from its badge: those within a reach, the nearest first.
   * @param {number} territory @param {(text: string) => Sprite} spriteOf
   * @param {number} shortFrom From this far on it has the short name, which finds room sooner.
   */
  #spotsOff(territory, spriteOf, shortFrom = 3) {
    const { name, short } = this.picture.territories[territory];
    const badge = this.badges[territory];
    const [right, bottom] = this.picture.size.map((extent) => extent * this.scale);
    /** @param {number} reach @returns {Generator<Placed>} */
    function* within(reach) {
      for (const { dx, dy, far } of FLAG_SPOTS) {
        if (far > reach) return;
        const text = far < shortFrom ? name : short;
        const sprite = spriteOf(text);
        const x = clamped(badge.x + dx * sprite.width, sprite.width / 2, right - sprite.width / 2);
        const y = clamped(badge.y + dy * sprite.height, sprite.height / 2, bottom - sprite.height / 2);
        yield { ...placedAt(x, y, badge.anchor, sprite), isShort: text !== name, standsOff: true };
      }
    }
    return within;
  }

  /** Below the badge, or else above it. @param {number} territory @param {string[]} texts @returns {Placed[]} */
  #spotsBeside(territory, texts) {
    const { sprites } = this;
    const { x, y, anchor, ...badge } = this.badges[territory];
    const height = NAME_TYPE * 1.1 * sprites.textScale;
    const down = (badge.height + height) / 2 + 1.5;
    return [...new Set(texts)].flatMap((text) => {
      const width = sprites.widthOfWords(text, NAME_TYPE);
      const slide = Math.abs(width - badge.width) / 2;
      const sprite = () => sprites.words(text, NAME_TYPE);
      const isShort = text !== this.picture.territories[territory].name;
      return [down, -down].flatMap((dy) =>
        [0, -slide, slide].map((dx) => ({ x: x + dx, y: y + dy, width, height, anchor, sprite, isShort })),
      );
    });
  }

  /** @param {number} continent @param {boolean} tinted */
  #caption(continent, tinted) {
    const { scene, sprites } = this;
    const { bonus, caption: anchor } = this.picture.continents[continent];
    const holder = scene.sides[scene.holders[continent] ?? -1]?.colour ?? null;
    const fill = tinted ? continentFill(continent, false) : CAPTION_FILL;
    // A bare bonus would pass for armies to place, except in a tint or on a television.
    const spots = captionSpots(this, continent, tinted || sprites.isLarge, (lines) =>
      sprites.caption(lines, bonus, holder, fill),
    );
    const spot = this.#claim(spots.map(({ x, y, sprite }) => placedAt(x, y, anchor, sprite)));
    if (spot) this.captions.push(spot);
  }

  /**
   * Takes the first of the free spots that hide the least.
   * @param {Iterable<Placed>} spots @param {number} mostHidden In points of the marks and arrows.
   */
  #claim(spots, mostHidden = Infinity) {
    let [best, least] = [/** @type {Placed | null} */ (null), mostHidden + 1];
    for (const spot of spots) {
      if (!this.#occupied.hasRoom(spot)) continue;
      const hidden = this.#preferClear.countUnder(spot);
      if (hidden < least) [best, least] = [spot, hidden];
      if (hidden === 0) break;
    }
    if (best) this.#occupied.add(best);
    return best;
  }
}

/** @param {number} x @param {number} y @param {Point} anchor @param {Sprite} sprite @returns {Placed} */
function placedAt(x, y, anchor, sprite) {
  return { x, y, width: sprite.width, height: sprite.height, anchor, sprite: () => sprite };
}
