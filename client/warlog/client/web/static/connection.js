// The page's one socket. It reconnects by itself, and resends the intents that were not acknowledged.

import { Cipher } from "./encryption.js";
import { applyChanges } from "./screen.js";

/** @import { Intent, OpenRequest, Resume, Update } from "schema" */
/** @import { Screen } from "./screen.js" */

const SILENCE_MS = 7000; // the gateway sends a heartbeat every three seconds
const ANSWER_MS = 4000; // how long an intent, an opening or a probe may go unanswered
const MAX_RETRY_MS = 2000;

/** Whether the server answers by HTTP. A proxy in front of a stopped one answers with a 5xx. */
async function isReachable() {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), ANSWER_MS);
  try {
    const options = { method: "HEAD", signal: giveUp.signal };
    return (await fetch("/static/icon.svg", { ...options, cache: "no-store" })).status < 500;
  } catch {
    return false;
  }
}

export class Connection {
  screen = /** @type {Screen} */ ({});
  online = false;
  /** @type {"unreachable" | "blocked" | undefined} It is blocked if HTTP works, but sockets do not. */
  trouble;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Cipher | undefined} */
  #cipher;
  #receivedAt = 0;
  #openings = 0; // on this socket
  #isCurrent = false; // whether the screen is the answer to the last opening
  #sent = 0;
  #failures = 0;
  #unopened = 0; // sockets in a row that never opened, though the server answered
  /** @type {Resume & { intents: Intent[] } | undefined} */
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

  /** Asks for a new screen, for another path or another errand. A socket that is on its way will do so. */
  reopen() {
    this.#unconfirmed = undefined;
    this.screen = { ...this.screen, resume: undefined };
    if (this.#cipher) this.#sendOpening();
    else if (!this.#socket && this.#failures === 0) this.#connect();
  }

  /** Returns whether they were sent, which between two screens they are not. @param {Intent[]} intents */
  send(intents) {
    if (!this.#isCurrent || this.#socket?.readyState !== WebSocket.OPEN) return false;
    if (this.screen.resume) {
      this.#unconfirmed ??= { ...this.screen.resume, intents: [] };
      this.#unconfirmed.intents.push(...intents);
      this.#expectAnswer();
    }
    this.#write([++this.#sent, intents]);
    return true;
  }

  #sendOpening() {
    const opening = this.#opening();
    this.#openings++;
    this.#isCurrent = false;
    this.#sent = 0;
    this.#expectAnswer();
    this.#write({ ...opening, resume: this.#unconfirmed ?? this.screen.resume ?? opening.resume });
  }

  #expectAnswer() {
    this.#receivedAt = Math.min(this.#receivedAt, Date.now() + ANSWER_MS - SILENCE_MS);
  }

  /** @param {OpenRequest | [number, Intent[]]} message */
  #write(message) {
    if (this.#cipher) this.#socket?.send(this.#cipher.encrypt(JSON.stringify(message)));
  }

  #connect() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/web`);
    this.#socket = socket;
    this.#receivedAt = Date.now();
    this.#openings = 0;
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
          this.#sendOpening();
        }
      } catch {
        return this.#lost();
      }
      if (text) this.#receive(JSON.parse(text));
    };
  }

  /** @param {Update} update */
  #receive(update) {
    const isFresh = update.answers === this.#openings;
    this.#isCurrent ||= isFresh;
    if (!this.#isCurrent || update.done === undefined) return; // late news of the last screen, or a heartbeat
    if (update.done === this.#sent) this.#unconfirmed = undefined;
    if (!update.set && !update.patch) return;
    this.screen = applyChanges(isFresh ? /** @type {Screen} */ ({}) : this.screen, update);
    this.online = true;
    this.trouble = undefined;
    this.#failures = this.#unopened = 0;
    this.#onChange();
  }

  #lost() {
    if (!this.#socket) return;
    this.#unopened = this.#cipher ? 0 : this.#unopened + 1;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = this.#cipher = undefined;
    this.online = this.#isCurrent = false;
    this.#retryLater();
  }

  #retryLater() {
    setTimeout(() => this.#probe(), Math.min(MAX_RETRY_MS, 100 * 2 ** this.#failures++));
    this.#onChange();
  }

  /** Firefox delays a socket by up to a minute after several have failed, so none is tried in vain. */
  async #probe() {
    if (!(await isReachable())) {
      this.trouble = "unreachable";
      this.#unopened = 0;
      return this.#retryLater();
    }
    // Once a socket has worked, one failure may be the server just starting.
    this.trouble = this.#unopened > (this.screen.page ? 1 : 0) ? "blocked" : undefined;
    this.#connect();
    this.#onChange();
  }
}
