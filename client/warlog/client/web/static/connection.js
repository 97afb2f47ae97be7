// The socket to the gateway. It reconnects by itself, and resends the intents that were not acknowledged.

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
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = this.#socket.onopen = null;
    this.#socket?.close();
    this.#socket = undefined;
  }

  /** Returns whether they were sent. @param {Intent[]} intents */
  send(intents) {
    if (!this.online || this.#socket?.readyState !== WebSocket.OPEN) return false;
    if (this.screen.resume) {
      this.#unconfirmed ??= { ...this.screen.resume, intents: [] };
      this.#unconfirmed.intents.push(...intents);
      this.#receivedAt = Math.min(this.#receivedAt, Date.now() + ANSWER_MS - SILENCE_MS);
    }
    this.#socket.send(JSON.stringify([++this.#sent, intents]));
    return true;
  }

  #open() {
    this.stop();
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/web`);
    const resume = this.#unconfirmed ?? this.screen.resume;
    this.#socket = socket;
    this.#receivedAt = Date.now();
    this.#sent = 0;
    socket.onopen = () => socket.send(JSON.stringify({ ...this.#opening(), resume }));
    socket.onclose = () => this.#lost();
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
  }

  /** @param {Update} update */
  #receive(update) {
    this.#receivedAt = Date.now();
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
