// Going back through a game, and returning to live.

import { h, sending } from "../dom.js";

/** @import { Intent, Send, Timeline } from "../screen.js" */

/** @param {Send} send */
export function timelinePanel(send) {
  const step = (/** @type {string} */ label, /** @type {string} */ name, /** @type {Intent} */ intent) =>
    Object.assign(sending({ label, intents: [intent] }, send), { ariaLabel: name });
  const range = h("input", { type: "range", ariaLabel: "Timeline" });
  range.oninput = () => {
    const [first, last] = [Number(range.min), Number(range.max)];
    send(["Seek", (range.valueAsNumber - first) / Math.max(1, last - first)]);
  };
  const play = sending({ label: "Pause", intents: [["Do", "PLAY"]] }, send);
  const live = sending({ label: "Live", intents: [["Seek", 1]] }, send);
  const steps = h(
    "div",
    "row",
    step("«", "One turn back", ["Step", "turn", -1]),
    step("‹", "One move back", ["Step", "move", -1]),
    play,
    step("›", "One move on", ["Step", "move", 1]),
    step("»", "One turn on", ["Step", "turn", 1]),
    live,
  );
  const root = h("div", "timeline", range, steps);
  return {
    root,
    /** @param {Timeline | undefined} timeline */
    show(timeline) {
      root.hidden = !timeline;
      if (!timeline) return;
      if (!range.matches(":active"))
        Object.assign(range, { min: timeline.first, max: timeline.last, value: timeline.at });
      play.textContent = timeline.live || timeline.playing ? "Pause" : "Play";
      live.disabled = timeline.live;
      live.classList.toggle("main", !timeline.live);
    },
  };
}
