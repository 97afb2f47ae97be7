// The controls of a turn: the prompt, the odds, the slider and the buttons.

import { assign, button, h, intentButton, panel, richText, withColour } from "../dom.js";
import { histogram } from "./odds.js";

/** @import { AttackOdds, Button, RichText } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

// A doubled key must not also press the button that takes the place of the first. `taps.js` guards taps.
const DOUBLED_KEY_MS = 350;
const ANSWER_MS = 8000; // by then the connection has been made anew, so the press changed nothing
/** It stays when there is nothing to undo, so that the buttons above it do not jump. @type {Button} */
const UNDO = { label: "Undo", intents: [["Do", "UNDO"]] };

/** @param {Send} send */
function amountSlider(send) {
  const range = h("input", { type: "range", ariaLabel: "How many" });
  range.oninput = () => send(["Amount", range.valueAsNumber]);
  const [fewer, more] = [button("−", () => send(["Do", "FEWER"])), button("+", () => send(["Do", "MORE"]))];
  assign(fewer, { ariaLabel: "Fewer" });
  assign(more, { ariaLabel: "More" });
  const root = h("div", "row amount", fewer, range, more);
  return {
    root,
    /** @param {Screen["slider"]} slider */
    show(slider) {
      root.hidden = !slider;
      if (!slider || range.matches(":active")) return;
      Object.assign(range, { min: slider.least, max: slider.most, value: slider.value });
    },
  };
}

/** @param {Send} send */
export function controlsPanel(send) {
  const [line, chart, buttons] = [
    h("div", { className: "task", role: "status" }),
    h("div"),
    h("div", "row moves"),
  ];
  const offered = h("div", "slots"); // the style sheet keeps a place for each, so none moves under a finger
  const amount = amountSlider(send);
  const root = h(
    "section",
    { className: "card controls", ariaLabel: "Your move" },
    line,
    chart,
    amount.root,
    buttons,
    offered,
  );
  let pressed = { label: "", at: 0 };
  let situation = "";
  let isAnswered = true; // on a slow network, a second press would act on a prompt that nobody has seen

  /** @param {Button} move @param {string} className */
  function guarded(move, className) {
    return intentButton(
      move,
      (...intents) => {
        const since = Date.now() - pressed.at;
        if (move.label !== pressed.label && since < DOUBLED_KEY_MS) return false;
        if (!isAnswered && since < ANSWER_MS) return false;
        pressed = { label: move.label, at: Date.now() };
        isAnswered = !send(...intents);
        return !isAnswered;
      },
      className,
    );
  }

  const showLine = panel(line, (/** @type {RichText} */ words, /** @type {AttackOdds | null} */ chances) => [
    h("p", "", richText(words), chances && h("small", "quiet", chances.note)),
    chances && h("b", "chance", chances.chance),
  ]);
  const showChart = panel(chart, (/** @type {AttackOdds | null} */ chances) => chances && histogram(chances));
  const showButtons = panel(buttons, (/** @type {Button[]} */ all) =>
    all.map((move, index) => guarded(move, index ? "" : "main")),
  );
  const showTools = panel(offered, (/** @type {Button[]} */ all, /** @type {boolean} */ keepsRow) => {
    const tools = all.map((tool) => guarded(tool, ""));
    if (!keepsRow || all.some(({ label }) => label === UNDO.label)) return tools;
    return [assign(intentButton(UNDO, send), { disabled: true }), ...tools];
  });
  return {
    root,
    /** @param {Screen} screen */
    show({ prompt, odds, slider, header, recap, moved, toast, dialog }) {
      const now = JSON.stringify([prompt, moved, toast, dialog?.number]);
      isAnswered ||= now !== situation;
      situation = now;
      withColour(root, header.colour).classList.toggle("mine", header.mine);
      showLine(prompt.words, odds?.chosen ?? null);
      showChart(slider ? null : (odds?.chosen ?? null));
      amount.show(slider);
      showButtons(prompt.buttons);
      showTools(prompt.tools, header.mine && (!recap || prompt.tools.length > 0));
    },
  };
}
