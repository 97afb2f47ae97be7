// A finished game as Python recorded it: an outline, and for each viewer the changes from screen to screen.

import { applyChanges } from "../screen.js";

/** @import { Changes } from "schema" */
/** @import { Screen } from "../screen.js" */

const SNAPSHOT_EVERY = 32;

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
  #snapshots = [];
  #at = 0;
  #screen;

  /** @param {Changes[]} changes */
  constructor(changes) {
    this.#changes = changes;
    this.last = changes.length - 1;
    let screen = /** @type {Screen} */ ({});
    for (const [frame, change] of changes.entries()) {
      screen = applyChanges(screen, change);
      if (frame % SNAPSHOT_EVERY === 0) this.#snapshots.push(screen);
    }
    this.#screen = this.#snapshots[0];
  }

  /** @param {number} frame */
  screen(frame) {
    if (frame < this.#at || frame > this.#at + SNAPSHOT_EVERY) {
      this.#at = frame - (frame % SNAPSHOT_EVERY);
      this.#screen = this.#snapshots[this.#at / SNAPSHOT_EVERY];
    }
    while (this.#at < frame) this.#screen = applyChanges(this.#screen, this.#changes[++this.#at]);
    return this.#screen;
  }
}
