// Gets a player's attention: a toast, and for their turn a chime, a buzz and the tab's title.

import { h } from "./dom.js";
import { kept } from "./kept.js";

/** @import { Screen } from "./screen.js" */

const TOAST_MS = 6000;

/** @type {AudioContext | undefined} */
let audio;

/** A browser lets a page make sound only once it has been touched. */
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
  for (const event of ["click", "keyup"]) addEventListener(event, allowSound, true);
  addEventListener("pointerdown", () => tell(""), true);
  let timer = 0;
  /** @type {Screen["toast"]} */
  let told;
  /** @type {number | undefined} */
  let rung;

  function tell(/** @type {string} */ text, style = "") {
    toast.textContent = text;
    toast.className = `toast ${style}`;
    clearTimeout(timer);
    if (text) timer = setTimeout(() => tell(""), TOAST_MS + 30 * text.length);
  }

  /** @param {Screen} screen */
  function alert({ toast: news, bell, header }) {
    document.title = header?.mine ? "● Your turn · warlog" : "warlog";
    if (news && news !== told) tell(news.text, news.style);
    if (bell && bell !== rung && !kept().muted) chime();
    told = news;
    rung = bell ?? rung;
  }

  return { tell, alert };
}
