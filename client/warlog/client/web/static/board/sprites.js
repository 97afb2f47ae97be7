// Badges, tags, names and captions, each drawn once and then copied wherever it is needed.

import { BOARD_INK, BOARD_KEY, BOARD_LOST, COLOURS, MARK_PATHS } from "./palette.js";

/** @typedef {{ image: HTMLCanvasElement, width: number, height: number }} Sprite */
/** @typedef {"full" | "small" | "tiny"} Detail */

const SPRITE_BLEED = 3; // room for outlines, round a sprite's own size
const MAX_CACHED_SPRITES = 3000;
const CROWN = "M0 10V2l3.2 3.2L6 0l2.8 5.2L12 2v8z";
const CROSS = "M2 0l4 4 4-4 2 2-4 4 4 4-2 2-4-4-4 4-2-2 4-4-4-4z";
const BADGES = {
  full: { height: 24, type: 15, mark: 9.5, padding: 7, gap: 3, rim: 1.5 },
  small: { height: 15, type: 11, mark: 6.5, padding: 3, gap: 1, rim: 1 },
};
/** Mostly figures, to leave room for every name. */
const LARGE_BADGE = { height: 20, type: 16, mark: 8.5, padding: 5, gap: 2, rim: 1.3 };

export class Sprites {
  /** @type {Map<string, Sprite>} */
  #cache = new Map();
  /** @type {Map<string, number>} */
  #widths = new Map();

  /**
   * @param {string} family @param {number} textScale @param {number} density Device pixels per CSS pixel.
   * @param {boolean} isLarge For a screen that is read from across a room.
   */
  constructor(family, textScale, density, isLarge = false) {
    this.isLarge = isLarge;
    this.family = family;
    this.textScale = textScale;
    this.density = density;
    this.measuring = contextOf(document.createElement("canvas"));
  }

  /** Draws on whole pixels, to stay sharp. @param {CanvasRenderingContext2D} context @param {Sprite} sprite @param {number} x @param {number} y */
  stamp(context, { image }, x, y) {
    const { density } = this;
    const [left, top] = [
      Math.round(x * density - image.width / 2),
      Math.round(y * density - image.height / 2),
    ];
    context.drawImage(image, left / density, top / density, image.width / density, image.height / density);
  }

  /** @param {number} colour @param {number | null} armies @param {Detail} detail @param {boolean} capital @param {boolean} lit */
  badge(colour, armies, detail, capital, lit) {
    if (detail === "tiny")
      return this.#sprite(`mark ${colour}`, () => [
        5,
        5,
        (context) => fillShape(context, MARK_PATHS[colour], 0, 0, 5, BOARD_INK),
      ]);
    return this.#sprite(`badge ${colour} ${armies} ${detail} ${capital} ${lit}`, () => {
      const { height, type, mark, padding, gap, rim } =
        this.isLarge && detail === "full" ? LARGE_BADGE : BADGES[detail];
      const text = armies === null ? "?" : armies < 10000 ? String(armies) : `${Math.floor(armies / 1000)}k`;
      const font = this.#font(700, type);
      const crown = capital ? type * 0.8 : 0;
      const width = 2 * padding + mark + gap + this.#width(text, font) + (capital ? gap + crown : 0);
      return [
        width,
        height,
        (context) => {
          fillPill(context, width, height, height / 2, BOARD_INK);
          Object.assign(context, {
            font,
            lineWidth: lit ? rim * 1.3 : rim,
            strokeStyle: lit ? "#fff" : COLOURS[colour],
          });
          context.stroke();
          fillShape(context, MARK_PATHS[colour], padding, (height - mark) / 2, mark, COLOURS[colour]);
          if (capital)
            fillShape(context, CROWN, width - padding - crown, (height - crown) / 2, crown, BOARD_KEY);
          context.fillStyle = "#fff";
          context.fillText(text, padding + mark + gap, height / 2 + type * 0.36);
        },
      ];
    });
  }

  /** @param {string} text @param {Detail} detail @param {string} fill */
  tag(text, detail, fill = BOARD_KEY) {
    return this.#sprite(`tag ${detail} ${fill} ${text}`, () => {
      const type = detail === "full" ? 12 : 10;
      const font = this.#font(700, type);
      const [width, height] = [this.#width(text, font) + type * 0.7, type * 1.35];
      return [
        width,
        height,
        (context) => {
          fillPill(context, width, height, 4, fill);
          Object.assign(context, { font, fillStyle: BOARD_INK, strokeStyle: BOARD_INK });
          context.stroke();
          context.fillText(text, type * 0.35, height / 2 + type * 0.36);
        },
      ];
    });
  }

  /** The name of land that was lost, behind a cross. @param {string} text @param {Detail} detail */
  lostTag(text, detail) {
    return this.#sprite(`lost ${detail} ${text}`, () => {
      const type = detail === "full" ? 12 : 10;
      const [font, cross, height] = [this.#font(700, type), type * 0.7, type * 1.45];
      const width = this.#width(text, font) + cross + type;
      return [
        width,
        height,
        (context) => {
          fillPill(context, width, height, 4, BOARD_LOST);
          Object.assign(context, { font, fillStyle: "#fff", strokeStyle: "#fff" });
          context.stroke();
          fillShape(context, CROSS, type * 0.35, (height - cross) / 2, cross, "#fff");
          context.fillText(text, cross + type * 0.65, height / 2 + type * 0.36);
        },
      ];
    });
  }

  /** Outlined, to be read on any land. @param {string} text @param {number} type @param {string} fill */
  words(text, type, fill = "#fff") {
    return this.#sprite(`words ${type} ${fill} ${text}`, () => {
      const font = this.#font(type > 14 ? 800 : 600, type);
      return [
        this.#width(text, font),
        type * 1.1,
        (context) => fillOutlined(context, text, 0, type * 0.88, font, fill),
      ];
    });
  }

  /**
   * A continent's name, its bonus and the mark of whoever holds it, on a patch of sea.
   * @param {string[]} lines Of the name. The bonus follows the last, which may be empty.
   * @param {number} bonus @param {number | null} holder @param {string} fill
   */
  caption(lines, bonus, holder, fill) {
    return this.#sprite(`caption ${bonus} ${holder} ${fill} ${lines.join("\n")}`, () => {
      const titles = lines.map((line) => line.toUpperCase());
      const last = titles.length - 1;
      const figure = bonus < 0 ? `−${-bonus}` : `+${bonus}`;
      const [light, bold] = [this.#font(600, 9.5), this.#font(700, 12.5)];
      const mark = holder === null ? 0 : 14;
      const tail = this.#width(figure, bold) + mark;
      const widths = titles.map((title) => this.#width(title, light));
      widths[last] += (titles[last] ? 5 : 0) + tail;
      const [width, height] = [Math.max(...widths) + 8, 16 + 12.5 * last];
      const left = (width + widths[last]) / 2 - tail;
      return [
        width,
        height,
        (context) => {
          fillPill(context, width, height, 6, "#10233ac0");
          Object.assign(context, { font: light, fillStyle: fill });
          for (const [row, title] of titles.entries())
            context.fillText(title, (width - widths[row]) / 2, 11.5 + 12.5 * row);
          Object.assign(context, { font: bold, fillStyle: holder === null ? fill : COLOURS[holder] });
          context.fillText(figure, left + mark, height - 3.5);
          if (holder !== null)
            fillShape(context, MARK_PATHS[holder], left, height - 13.5, 11, COLOURS[holder]);
        },
      ];
    });
  }

  /** Measures without drawing. @param {string} text @param {number} type */
  widthOfWords(text, type) {
    const key = `${type} ${text}`;
    const width = this.#widths.get(key) ?? this.#width(text, this.#font(600, type)) * this.textScale;
    this.#widths.set(key, width);
    return width;
  }

  /** @param {number} weight @param {number} type */
  #font(weight, type) {
    return `${weight} ${type}px ${this.family}`;
  }

  /** @param {string} text @param {string} font */
  #width(text, font) {
    this.measuring.font = font;
    return this.measuring.measureText(text).width;
  }

  /** @param {string} key @param {() => [number, number, (pen: CanvasRenderingContext2D) => void]} design */
  #sprite(key, design) {
    const known = this.#cache.get(key);
    if (known) return known;
    const [width, height, draw] = design();
    const zoom = this.textScale * this.density;
    const image = document.createElement("canvas");
    image.width = Math.ceil((width + 2 * SPRITE_BLEED) * zoom);
    image.height = Math.ceil((height + 2 * SPRITE_BLEED) * zoom);
    const context = contextOf(image);
    context.setTransform(zoom, 0, 0, zoom, SPRITE_BLEED * zoom, SPRITE_BLEED * zoom);
    draw(context);
    const sprite = { image, width: width * this.textScale, height: height * this.textScale };
    if (this.#cache.size >= MAX_CACHED_SPRITES) this.#cache.clear();
    this.#cache.set(key, sprite);
    return sprite;
  }
}

/** @param {HTMLCanvasElement} canvas @param {CanvasRenderingContext2DSettings} settings */
export function contextOf(canvas, settings = {}) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}

/** @param {CanvasRenderingContext2D} context @param {number} width @param {number} height @param {number} radius @param {string} fill */
function fillPill(context, width, height, radius, fill) {
  context.fillStyle = fill;
  context.moveTo(radius, 0);
  context.arcTo(width, 0, width, height, radius);
  context.arcTo(width, height, 0, height, radius);
  context.arcTo(0, height, 0, 0, radius);
  context.arcTo(0, 0, width, 0, radius);
  context.fill();
}

/** @param {CanvasRenderingContext2D} context @param {string} path @param {number} x @param {number} y @param {number} size @param {string} fill */
function fillShape(context, path, x, y, size, fill) {
  context.save();
  context.transform(size / 12, 0, 0, size / 12, x, y);
  context.fillStyle = fill;
  context.fill(new Path2D(path));
  context.restore();
}

/** @param {CanvasRenderingContext2D} context @param {string} text @param {number} x @param {number} y @param {string} font @param {string} fill */
function fillOutlined(context, text, x, y, font, fill) {
  Object.assign(context, {
    font,
    fillStyle: fill,
    strokeStyle: "#0b111bd9",
    lineWidth: 3,
    lineJoin: "round",
  });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
