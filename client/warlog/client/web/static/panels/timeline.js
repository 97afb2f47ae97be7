// Going back through a game, and returning to live.

import { assign, h, intentButton, panel } from "../dom.js";
import { shareGraph } from "../replay/charts.js";

/** @import { Intent } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

/** The graph of a live game. @param {HTMLElement[]} over Elements to lay over it. */
export function graphPanel(...over) {
  const picture = h("div");
  const draw = panel(picture, shareGraph);
  const title = h("small");
  const root = h("div", "track", picture, title, over);
  return {
    root,
    /** @param {Screen} screen */
    show({ graph, graphTitle, sides, timeline }) {
      title.textContent = Object.values(graph ?? {}).some((shares) => shares.some(Boolean)) ? graphTitle : "";
      root.hidden = over.length === 0 && !title.textContent;
      if (graph && timeline) draw(graph, sides, timeline.first, timeline.last);
    },
  };
}

/** @param {Send} send */
export function timelinePanel(send) {
  const step = (/** @type {string} */ label, /** @type {string} */ name, /** @type {Intent} */ intent) =>
    assign(intentButton({ label, intents: [intent] }, send), { ariaLabel: name });
  const range = h("input", { type: "range", ariaLabel: "Timeline" });
  range.oninput = () => {
    const [first, last] = [Number(range.min), Number(range.max)];
    send(["Seek", (range.valueAsNumber - first) / Math.max(1, last - first)]);
  };
  const play = intentButton({ label: "Pause", intents: [["Do", "PLAY"]] }, send);
  const live = intentButton({ label: "Live", intents: [["Seek", 1]] }, send);
  const steps = h(
    "div",
    "row",
    step("«", "One turn back", ["TimelineStep", "turn", -1]),
    step("‹", "One move back", ["TimelineStep", "move", -1]),
    play,
    step("›", "One move on", ["TimelineStep", "move", 1]),
    step("»", "One turn on", ["TimelineStep", "turn", 1]),
    live,
  );
  const graph = graphPanel(range);
  const root = h("div", "timeline", graph.root, steps);
  return {
    root,
    /** @param {Screen} screen */
    show(screen) {
      const { timeline } = screen;
      root.hidden = !timeline;
      if (!timeline) return;
      graph.show(screen);
      if (!range.matches(":active"))
        Object.assign(range, { min: timeline.first, max: timeline.last, value: timeline.at });
      play.textContent = timeline.live || timeline.playing ? "Pause" : "Play";
      live.disabled = timeline.live;
      live.classList.toggle("main", !timeline.live);
    },
  };
}
