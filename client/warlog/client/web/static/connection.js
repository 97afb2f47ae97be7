// The socket to the gateway. It reconnects by itself, and resends the intents that were not acknowledged.

import { Cipher } from "./encryption.js";
import { applyChanges } from "./screen.js";

/** @import { Intent, OpenRequest, Resume, Update } from "schema" */
/** @import { Screen } from "./screen.js" */

const SILENCE_MS = 7000; // the gateway sends a heartbeat every three seconds
const ANSWER_MS = 4000; // how long an intent may go unanswered
const MAX_RETRY_MS = 2000;

export class Connection {
  screen = /** @type {Screen} */ ({});
  online = false;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Cipher | undefined} */
  #cipher;
  #receivedAt = 0;
  #sent = 0;
  #failures = 0;
  #retry = 0;
  /** @type {Required<Resume> | undefined} */
  #unconfirmed;
  #opening;
  #onChange;

  /** @param {() => OpenRequest} opening @param {() => void} onChange */
  constructor(opening, onChange) {
    this.#opening = opening;
    this.#onChange = onChange;
    // After a phone wakes up, its socket can be dead with no close event.
    const check = () => this.#socket && Date.now() - this.#receivedAt > SILENCE_MS && this.#lost();
    setInterval(check, 1000);
    for (const event of ["visibilitychange", "pageshow", "online"]) addEventListener(event, check, true);
    addEventListener("offline", () => this.#socket && this.#lost());
  }

  /** Connects anew, for another path or another claim. */
  restart() {
    this.#unconfirmed = undefined;
    this.screen = { ...this.screen, resume: undefined };
    this.#open();
  }

  /** Disconnects until the next `restart`. */
  stop() {
    clearTimeout(this.#retry);
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#socket = this.#cipher = undefined;
  }

  /** Returns whether they were sent. @param {Intent[]} intents */
  send(intents) {
    if (!this.online || !this.#cipher || this.#socket?.readyState !== WebSocket.OPEN) return false;
    if (this.screen.resume) {
      this.#unconfirmed ??= { ...this.screen.resume, intents: [] };
      this.#unconfirmed.intents.push(...intents);
      this.#receivedAt = Math.min(this.#receivedAt, Date.now() + ANSWER_MS - SILENCE_MS);
    }
    this.#socket.send(this.#cipher.encrypt(JSON.stringify([++this.#sent, intents])));
    return true;
  }

  #open() {
    this.stop();
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/web`);
    const resume = this.#unconfirmed ?? this.screen.resume;
    this.#socket = socket;
    this.#receivedAt = Date.now();
    this.#sent = 0;
    socket.binaryType = "arraybuffer";
    socket.onclose = () => this.#lost();
    socket.onmessage = (event) => {
      this.#receivedAt = Date.now();
      let text;
      try {
        const frame = new Uint8Array(event.data);
        if (this.#cipher) text = this.#cipher.decrypt(frame);
        else {
          this.#cipher = new Cipher(frame); // the server's key comes first
          socket.send(this.#cipher.publicKey);
          socket.send(this.#cipher.encrypt(JSON.stringify({ ...this.#opening(), resume })));
        }
      } catch {
        return this.#lost();
      }
      if (text) this.#receive(JSON.parse(text));
    };
  }

  /** @param {Update} update */
  #receive(update) {
    if (update.done === undefined) return;
    if (update.done === this.#sent) this.#unconfirmed = undefined;
    if (this.online && !update.set && !update.patch) return;
    this.screen = applyChanges(update.fresh ? /** @type {Screen} */ ({}) : this.screen, update);
    this.online = true;
    this.#failures = 0;
    this.#onChange();
  }

  #lost() {
    this.stop();
    this.online = false;
    this.#retry = setTimeout(() => this.#open(), Math.min(MAX_RETRY_MS, 100 * 2 ** this.#failures++));
    this.#onChange();
  }
}
