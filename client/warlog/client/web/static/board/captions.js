// Where a continent's caption may stand at one scale, and in what shape.

import { clamped, distanceBetween, steps } from "./geometry.js";

/** @import { Layout } from "./layout.js" */
/** @import { Sprite } from "./sprites.js" */

const FEW_CONTINENTS = 16; // with more, a wide search for each would slow a zoom

/**
 * The best first: at sea, and near the place that the picture gives it.
 * @param {Pick<Layout, "picture" | "metrics" | "sprites" | "scale">} layout @param {number} continent
 * @param {boolean} mayBeBare Without its name. @param {(lines: string[]) => Sprite} spriteOf
 */
export function captionSpots({ picture, metrics, sprites, scale }, continent, mayBeBare, spriteOf) {
  const { name, caption: anchor } = picture.continents[continent];
  const { textScale, isLarge } = sprites;
  const shifts =
    picture.continents.length <= FEW_CONTINENTS
      ? { across: steps(56 * textScale, 14 * textScale), down: steps(72 * textScale, 8 * textScale) }
      : { across: steps(14, 14), down: steps(16, 8) };
  const [rightmost, lowest] = picture.size.map((extent) => extent * scale);
  const spots = [];
  for (const { lines, penalty } of captionForms(name, mayBeBare)) {
    const sprite = spriteOf(lines);
    for (const dx of shifts.across) {
      for (const dy of shifts.down) {
        const x = clamped(anchor[0] * scale + dx, sprite.width / 2, rightmost - sprite.width / 2);
        const y = clamped(anchor[1] * scale + dy, sprite.height / 2, lowest - sprite.height / 2);
        // Further off, it could be taken for another continent's.
        const isAtAnchor = distanceBetween([x, y], [anchor[0] * scale, anchor[1] * scale]) < 10;
        if (!isAtAnchor && metrics.continentNear(x / scale, y / scale) !== continent) continue;
        const ashore = (/** @type {number} */ across, /** @type {number} */ down) =>
          metrics.isLand((x + across * sprite.width) / scale, (y + down * sprite.height) / scale);
        const covered = [-0.45, -0.15, 0.15, 0.45].filter((at) => ashore(at, -0.4) || ashore(at, 0.4)).length;
        const cost = penalty + (isLarge ? 5 : 1) * covered + Math.hypot(dx, dy) / (40 * textScale);
        spots.push({ x, y, sprite, cost });
      }
    }
  }
  return spots.sort((a, b) => a.cost - b.cost);
}

/** The ways to break a caption into lines, each with how much worse it looks. @param {string} name @param {boolean} mayBeBare */
function captionForms(name, mayBeBare) {
  const halves = name
    .match(/^(.{3,}[ -])(.{3,})$/)
    ?.slice(1)
    .map((half) => half.trim());
  return [
    { lines: [name, ""], penalty: 0 },
    { lines: [name], penalty: 0.5 },
    ...(halves
      ? [
          { lines: [...halves, ""], penalty: 0.7 },
          { lines: halves, penalty: 0.7 },
        ]
      : []),
    ...(mayBeBare ? [{ lines: [""], penalty: 5 }] : []),
  ];
}
