// The timeline of a replay: a graph to drag along, with the key moments on it, and the buttons that play it.

import { mark } from "../board/palette.js";
import { assign, button, h } from "../dom.js";
import { isDialogOpen } from "../panels/dialogs.js";
import { shareGraph } from "./charts.js";

/** @import { ReplayOutline } from "schema" */
/** @import { Frames } from "./recording.js" */

const MAX_FRAMES_A_SECOND = 25;

/**
 * @param {ReplayOutline} outline @param {Frames} frames
 * @param {number} opensAt @param {(frame: number) => void} onMove
 */
export function scrubber({ graph, moments, turns, speeds, start }, frames, opensAt, onMove) {
  const { last } = frames;
  let [at, speed, timer] = [opensAt, speeds[1], 0];
  const range = h("input", { type: "range", ariaLabel: "Timeline", min: "0", max: String(last) });
  range.oninput = () => goTo(range.valueAsNumber);
  const play = button("", () => setPlaying(!timer), "main");
  const pace = button("", () => {
    speed = speeds[(speeds.indexOf(speed) + 1) % speeds.length];
    setPlaying(Boolean(timer));
  });

  /** @param {number} frame */
  function move(frame) {
    at = Math.max(0, Math.min(last, frame));
    showPlace();
    onMove(at);
  }

  function showPlace() {
    range.valueAsNumber = at;
    turnBack.disabled = back.disabled = at === 0;
    turnOn.disabled = on.disabled = at === last;
  }

  /** @param {number} frame */
  function goTo(frame) {
    setPlaying(false);
    move(frame);
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && at === last) move(start);
    const stride = Math.ceil(speed / MAX_FRAMES_A_SECOND);
    const step = () => (at + stride < last ? move(at + stride) : goTo(last));
    timer = playing ? setInterval(step, (1000 * stride) / speed) : 0;
    play.textContent = playing ? "Pause" : "Play";
    pace.textContent = `${speed}×`;
    assign(pace, { ariaLabel: `Speed: ${speed} a second` });
  }

  /** @type {Record<string, [label: string, name: string, frame: () => number]>} */
  const steps = {
    ArrowUp: ["«", "One turn back", () => turns.filter((frame) => frame < at).pop() ?? 0],
    ArrowLeft: ["‹", "One move back", () => at - 1],
    ArrowRight: ["›", "One move on", () => at + 1],
    ArrowDown: ["»", "One turn on", () => turns.find((frame) => frame > at) ?? last],
  };
  const [turnBack, back, on, turnOn] = Object.values(steps).map(([label, ariaLabel, frame]) =>
    assign(
      button(label, () => goTo(frame())),
      { ariaLabel },
    ),
  );

  /** Ignores keys that the focused element handles. @param {KeyboardEvent} event */
  function press(event) {
    if (event.defaultPrevented || event.altKey || isDialogOpen()) return;
    if (event.key in steps) goTo(steps[event.key][2]());
    else if (event.key === " " && !document.activeElement?.closest("button, a, .map")) setPlaying(!timer);
    else return;
    event.preventDefault();
  }

  const marks = moments.map(({ frame, colour }) => {
    const dot = h("i", "", colour !== null && mark(colour));
    dot.style.left = `${(100 * frame) / last}%`;
    return dot;
  });
  const track = h(
    "div",
    "track",
    shareGraph(graph, frames.screen(0).sides, 0, last),
    h("small", "", "win chance"),
    marks,
    range,
  );
  addEventListener("keydown", press);
  setPlaying(false);
  showPlace();
  return {
    root: h("div", "scrubber", track, h("div", "row", turnBack, back, play, on, turnOn, pace)),
    goTo,
    close() {
      setPlaying(false);
      removeEventListener("keydown", press);
    },
  };
}
