// A finished game as Python recorded it: an outline, and for each viewer the changes from screen to screen.

import { changed } from "../screen.js";

/** @import { Changes } from "schema" */
/** @import { Screen } from "../screen.js" */

const KEPT_EVERY = 32;

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @param {string} packed @returns {Promise<any>} */
export function unpack(packed) {
  const unzipped = new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

/** One viewer's screens. */
export class Frames {
  #changes;
  /** @type {Screen[]} */
  #kept = [];
  #at = 0;
  #screen;

  /** @param {Changes[]} changes */
  constructor(changes) {
    this.#changes = changes;
    this.last = changes.length - 1;
    let screen = /** @type {Screen} */ ({});
    for (const [frame, change] of changes.entries()) {
      screen = changed(screen, change);
      if (frame % KEPT_EVERY === 0) this.#kept.push(screen);
    }
    this.#screen = this.#kept[0];
  }

  /** @param {number} frame */
  screen(frame) {
    if (frame < this.#at || frame > this.#at + KEPT_EVERY) {
      this.#at = frame - (frame % KEPT_EVERY);
      this.#screen = this.#kept[this.#at / KEPT_EVERY];
    }
    while (this.#at < frame) this.#screen = changed(this.#screen, this.#changes[++this.#at]);
    return this.#screen;
  }
}
