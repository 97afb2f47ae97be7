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

  /** @param {Box} box One that was added. */
  remove(box) {
    for (const key of bucketsUnder(box)) {
      this.#buckets.set(key, this.#buckets.get(key)?.filter((other) => other !== box) ?? []);
    }
  }

  /** @param {Box} box */
  hasRoom(box) {
    return !bucketsUnder(box).some((key) => this.#buckets.get(key)?.some((other) => boxesMeet(box, other)));
  }

  /** How many it meets. @param {Box} box */
  countUnder(box) {
    const near = bucketsUnder(box).flatMap((key) => this.#buckets.get(key) ?? []);
    return new Set(near.filter((other) => boxesMeet(box, other))).size;
  }
}

/** @param {Box} a @param {Box} b */
function boxesMeet(a, b) {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width + 4 && 2 * Math.abs(a.y - b.y) < a.height + b.height;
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
