// Gets a player's attention: a toast, and for their turn a chime, a buzz and the tab's title.

import { h } from "./dom.js";
import { stored } from "./storage.js";

/** @import { Screen } from "./screen.js" */

const TOAST_MS = 6000;

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only after a tap or a key press. */
function allowSound() {
  audio ??= new AudioContext();
  audio.resume();
}

function chime() {
  if (!audio) return;
  navigator.vibrate?.([120, 60, 120]);
  for (const [step, pitch] of [660, 880].entries()) {
    const start = audio.currentTime + step * 0.14;
    const [tone, volume] = [
      new OscillatorNode(audio, { frequency: pitch }),
      new GainNode(audio, { gain: 0 }),
    ];
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}

export function alerts() {
  const toast = h("p", { className: "toast", role: "status" });
  document.body.append(toast);
  // A tap on the map makes no click, and browsers differ in which of the others counts.
  for (const event of ["pointerup", "touchend", "click", "keyup"]) addEventListener(event, allowSound, true);
  addEventListener("pointerdown", () => showToast(""), true);
  let timer = 0;
  /** @type {Screen["toast"]} */
  let lastToast;
  /** @type {number | undefined} */
  let lastBell;
  /** @type {string | undefined} */
  let lastGame;

  function showToast(/** @type {string} */ text, style = "") {
    // A full table has up to four rows of players, and the toast goes below them.
    const chips = text ? document.querySelector(".chips")?.getBoundingClientRect() : undefined;
    toast.style.setProperty("--chips-end", `${chips?.bottom ?? 0}px`);
    toast.textContent = text;
    toast.className = `toast ${style}`;
    clearTimeout(timer);
    if (text) timer = setTimeout(() => showToast(""), TOAST_MS + 30 * text.length);
  }

  /** @param {Screen} screen */
  function alert({ toast: message, bell, header, about }) {
    if (about?.game !== lastGame) lastBell = undefined;
    lastGame = about?.game;
    document.title = header?.mine ? "● Your turn · warlog" : "warlog";
    if (message && message !== lastToast) showToast(message.text, message.style);
    if (bell && bell !== lastBell && !stored().muted) chime();
    lastToast = message;
    lastBell = bell ?? lastBell;
  }

  return { showToast, alert };
}
