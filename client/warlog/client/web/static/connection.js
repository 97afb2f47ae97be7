// The socket to the gateway. It comes back by itself, and hands in again whatever was not seen done.

import { changed } from "./screen.js";

/** @import { Intent, OpenRequest, Resume, Update } from "schema" */
/** @import { Screen } from "./screen.js" */

const SILENCE_MS = 7000; // the gateway says something every three seconds
const ANSWER_MS = 4000;
const LONGEST_WAIT_MS = 2000;

export class Connection {
  screen = /** @type {Screen} */ ({});
  online = false;
  /** @type {WebSocket | undefined} */
  #socket;
  #heardAt = 0;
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
    // A phone that wakes up finds its socket dead, or only thinks that it is alive.
    const check = () => this.#socket && Date.now() - this.#heardAt > SILENCE_MS && this.#lost();
    setInterval(check, 1000);
    for (const event of ["visibilitychange", "pageshow", "online"]) addEventListener(event, check, true);
    addEventListener("offline", () => this.#socket && this.#lost());
  }

  /** For another address, or another claim. */
  restart() {
    this.#unconfirmed = undefined;
    this.screen = { ...this.screen, resume: undefined };
    this.#open();
  }

  /** Stays away until the next `restart`. */
  stop() {
    clearTimeout(this.#retry);
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = this.#socket.onopen = null;
    this.#socket?.close();
    this.#socket = undefined;
  }

  /** Whether they could be sent. @param {Intent[]} intents */
  send(intents) {
    if (!this.online || this.#socket?.readyState !== WebSocket.OPEN) return false;
    if (this.screen.resume) {
      this.#unconfirmed ??= { ...this.screen.resume, intents: [] };
      this.#unconfirmed.intents.push(...intents);
      this.#heardAt = Math.min(this.#heardAt, Date.now() + ANSWER_MS - SILENCE_MS);
    }
    this.#socket.send(JSON.stringify([++this.#sent, intents]));
    return true;
  }

  #open() {
    this.stop();
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/web`);
    const resume = this.#unconfirmed ?? this.screen.resume;
    this.#socket = socket;
    this.#heardAt = Date.now();
    this.#sent = 0;
    socket.onopen = () => socket.send(JSON.stringify({ ...this.#opening(), resume }));
    socket.onclose = () => this.#lost();
    socket.onmessage = (event) => this.#hear(JSON.parse(event.data));
  }

  /** @param {Update} news */
  #hear(news) {
    this.#heardAt = Date.now();
    if (news.done === undefined) return;
    if (news.done === this.#sent) this.#unconfirmed = undefined;
    if (this.online && !news.set && !news.patch) return;
    this.screen = changed(news.fresh ? /** @type {Screen} */ ({}) : this.screen, news);
    this.online = true;
    this.#failures = 0;
    this.#onChange();
  }

  #lost() {
    this.stop();
    this.online = false;
    this.#retry = setTimeout(() => this.#open(), Math.min(LONGEST_WAIT_MS, 100 * 2 ** this.#failures++));
    this.#onChange();
  }
}
