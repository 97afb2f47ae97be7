/** @import { Box } from "./geometry.js" */

const BUCKET = 64;

/** The boxes that are taken, kept in buckets so that a thousand are quick to search. */
export class Occupancy {
  /** @type {Map<number, Box[]>} */
  #buckets = new Map();

  /** @param {Box} box */
  add(box) {
    for (const key of bucketsUnder(box)) {
      if (!this.#buckets.get(key)?.push(box)) this.#buckets.set(key, [box]);
    }
  }

  /** @param {Box} box */
  hasRoom(box) {
    const meets = (/** @type {Box} */ other) =>
      2 * Math.abs(box.x - other.x) < box.width + other.width + 4 &&
      2 * Math.abs(box.y - other.y) < box.height + other.height;
    return !bucketsUnder(box).some((key) => this.#buckets.get(key)?.some(meets));
  }
}

/** @param {Box} box */
function bucketsUnder({ x, y, width, height }) {
  const keys = [];
  for (
    let column = Math.floor((x - width / 2 - 2) / BUCKET);
    column * BUCKET <= x + width / 2 + 2;
    column++
  ) {
    for (let row = Math.floor((y - height / 2) / BUCKET); row * BUCKET <= y + height / 2; row++) {
      keys.push(column * 4096 + row);
    }
  }
  return keys;
}
