// Finding a territory by name, and the list of continents.

import { mark } from "../board/palette.js";
import { button, h, nameLabel, panel } from "../dom.js";
import { openDialog } from "./dialogs.js";

/** @import { ContinentRow } from "schema" */
/** @import { Picture } from "../board/scene.js" */
/** @import { Screen } from "../screen.js" */
/** @import { Locate } from "./feed.js" */

const MOST_FOUND = 12;

/** As people type it: without capitals, accents or punctuation. @param {string} name */
const folded = (name) =>
  name
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

/** By name, by the short name on the map, or by continent. Those that begin so come first. @param {Picture} picture @param {string} text */
function matching({ territories, continents }, text) {
  const at = territories.map(({ name, short, continent }) =>
    [name, short, continents[continent].name].map(folded).join(" ").indexOf(folded(text)),
  );
  const found = [...at.keys()].filter((territory) => at[territory] >= 0);
  return found.sort((a, b) => Math.sign(at[a]) - Math.sign(at[b]));
}

/** Its name, continent, owner and armies. @param {Picture} picture @param {Screen} screen @param {number} territory */
export function landSummary({ territories, continents }, { owners, armies, sides }, territory) {
  const [{ name, continent }, side] = [territories[territory], sides[owners[territory] ?? -1]];
  const held = armies[territory];
  const strength = held === null ? "" : `, ${held} ${held === 1 ? "army" : "armies"}`;
  const holder = side ? [nameLabel(side.name, side.colour), strength] : ["in the fog"];
  return [h("b", "", name), `, in ${continents[continent].name}: `, ...holder];
}

/** @param {ContinentRow} continent @param {Locate} locate */
function continentRow({ name, bonus, colour, text, places }, locate) {
  const title = h("b", "", colour !== null && mark(colour), ` ${name} `, h("span", "note", bonus));
  return button([title, h("span", "quiet", text)], () => locate(places), "found");
}

/** Returns a function that keeps it up to date. @param {Picture} picture @param {Screen} screen @param {Locate} locate */
export function openFinder(picture, screen, locate) {
  const input = h("input", {
    type: "search",
    placeholder: "A territory's name",
    ariaLabel: "Find a territory",
  });
  Object.assign(input, { autocomplete: "off", spellcheck: false, enterKeyHint: "search" });
  const [form, list] = [h("form", "row", input), h("div", "stack")];

  /** @type {Locate} */
  function choose(places) {
    close();
    locate(places);
  }

  const draw = panel(list, (/** @type {number[] | null} */ found, /** @type {unknown} */ _) => {
    if (!found)
      return [
        h("h3", "", "Continents"),
        ...(screen.continents ?? []).map((each) => continentRow(each, choose)),
      ];
    const rows = found
      .slice(0, MOST_FOUND)
      .map((land) =>
        button(h("span", "", landSummary(picture, screen, land)), () => choose([land]), "found"),
      );
    const more = found.length > MOST_FOUND && h("p", "quiet", `And ${found.length - MOST_FOUND} more.`);
    return found.length > 0 ? [...rows, more] : h("p", "quiet", "No territory has that name.");
  });

  function show(next = screen) {
    screen = next;
    const found = folded(input.value) ? matching(picture, input.value) : null;
    draw(found, found?.map((land) => [screen.owners[land], screen.armies[land]]) ?? screen.continents);
  }

  input.oninput = () => show();
  form.onsubmit = (event) => {
    event.preventDefault();
    const found = folded(input.value) ? matching(picture, input.value) : [];
    if (found.length > 0) choose([found[0]]);
  };
  show();
  const close = openDialog("Find", () => h("div", "stack finder", form, list));
  return (/** @type {Screen} */ next) => list.isConnected && show(next);
}
