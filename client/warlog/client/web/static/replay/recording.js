// A finished game as Python recorded it: an outline, and for each viewer the changes from screen to screen.

import { applyChanges } from "../screen.js";
import { gunzip } from "./gunzip.js";

/** @import { Changes } from "schema" */
/** @import { Screen } from "../screen.js" */

const SNAPSHOT_EVERY = 32;

/** @param {string} base64 */
export function bytesOf(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** @param {string} packed @returns {Promise<any>} */
export async function unpack(packed) {
  return JSON.parse(new TextDecoder().decode(gunzip(bytesOf(packed))));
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
