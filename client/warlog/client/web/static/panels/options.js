// A lobby's options: presets, the map and a summary, behind which the whole list folds away.

import { assign, button, fill, h, panel } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { mapsPanel } from "./maps.js";

/** @import { Option, OptionsSummary } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

/** It is changed in place, since a menu that is replaced closes under the finger. @param {Send} send */
function optionRow(send) {
  const [name, meaning, fixed] = [h("span"), h("small", "quiet"), h("span", "strong")];
  const select = h("select");
  const showChoices = panel(select, (/** @type {string[]} */ labels) =>
    labels.map((label) => h("option", "", label)),
  );
  /** @type {Option} */
  let option;
  let shown = "";

  function showValue() {
    select.selectedIndex = (option.choices ?? []).findIndex(({ label }) => label === option.value);
  }

  // The menu goes back to the value in force, until the server says that another is.
  select.onchange = () => {
    send(...(option.choices?.[select.selectedIndex]?.intents ?? []));
    showValue();
  };
  const root = h("li", "option");
  const about = h("span", "", name, meaning);
  return {
    root,
    /** @param {Option} next */
    show(next) {
      if (JSON.stringify(next) === shown) return;
      [option, shown] = [next, JSON.stringify(next)];
      [name.textContent, meaning.textContent, fixed.textContent] = [next.label, next.meaning, next.value];
      assign(select, { ariaLabel: next.label });
      const value = next.choices ? select : fixed;
      if (!value.parentNode) fill(root, about, value);
      showChoices((next.choices ?? []).map(({ label }) => label));
      showValue();
    },
  };
}

/** @param {Send} send */
export function optionsPanel(send) {
  const list = h("ul", "options");
  /** @type {ReturnType<typeof optionRow>[]} */
  const rows = [];
  const presets = h("div", { className: "presets", role: "group", ariaLabel: "Presets" });
  const showPresets = panel(presets, (/** @type {OptionsSummary["presets"]} */ all) =>
    all.map(({ label, note, intents, chosen }) => {
      const element = button(h("span", "", label, h("small", "", note)), () => send(...intents));
      return assign(element, { ariaPressed: String(chosen) });
    }),
  );
  const [title, text] = [h("b"), h("span")];
  const summary = button(
    [h("span", "summed-up", title, text), h("span", "unfold", "Options")],
    () => {
      if (!presets.hidden) send(["WaitForStart"]);
      openDialog("Options", () => list);
    },
    "summary plain",
  );
  const maps = mapsPanel(send);
  return {
    root: h("section", "card settings", presets, h("div", "in-force", maps.root, summary)),
    /** @param {Screen} screen */
    show(screen) {
      const { options, optionsSummary } = screen;
      maps.show(screen);
      presets.hidden = optionsSummary.presets.length === 0;
      showPresets(optionsSummary.presets);
      [title.textContent, text.textContent] = [`${optionsSummary.title}: `, optionsSummary.text];
      options.forEach((option, index) => {
        if (!rows[index]) {
          rows[index] = optionRow(send);
          list.append(rows[index].root);
        }
        rows[index].show(option);
      });
    },
  };
}
