// A lobby's map. A tap on it gives the host all the maps on offer, and anyone else a larger picture.

import { assign, button, h } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { thumbnail } from "./thumbnail.js";

/** @import { MapCard } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

/** It is changed in place, so that no picture that arrives replaces a button under a finger. */
function mapFace() {
  const [picture, title, players, size] = [thumbnail(), h("bdi", "map-title"), h("small"), h("small")];
  return {
    parts: [picture.root, h("span", "map-facts", title, " ", players, " ", size)],
    /** @param {MapCard} map */
    show(map) {
      picture.show(map.picture);
      [title.textContent, players.textContent, size.textContent] = [map.label, map.players, map.size];
    },
  };
}

/** @param {(map: MapCard) => void} choose */
function mapChoice(choose) {
  const face = mapFace();
  /** @type {MapCard} */
  let shown;
  const root = button(face.parts, () => choose(shown));
  return {
    root,
    /** @param {MapCard} map */
    show(map) {
      shown = map;
      face.show(map);
      assign(root, { ariaPressed: String(map.chosen), autofocus: map.chosen });
    },
  };
}

/** @param {(map: MapCard) => void} choose */
function mapChoices(choose) {
  const root = h("div", "map-choices");
  /** By name. None moves while the list is open, or a tap could land on another. @type {Map<string, ReturnType<typeof mapChoice>>} */
  const choices = new Map();
  return {
    root,
    /** @param {Screen} screen */
    show({ maps }) {
      for (const [name, choice] of choices) choice.root.disabled = !maps.some((map) => map.name === name);
      for (const map of maps) {
        const choice = choices.get(map.name) ?? mapChoice(choose);
        if (!choices.has(map.name)) root.append(choice.root);
        choices.set(map.name, choice);
        choice.show(map);
      }
    },
  };
}

function enlargedMap() {
  const face = mapFace();
  return {
    root: h("div", "map-enlarged", face.parts),
    /** @param {Screen} screen */
    show: ({ chosenMap }) => face.show(chosenMap),
  };
}

/** @param {Send} send */
export function mapsPanel(send) {
  const [face, verb] = [mapFace(), h("span", "unfold")];
  const root = button([verb, " ", ...face.parts], open, "chosen-map plain");
  /** @type {Screen} */
  let latest;
  /** @type {{ root: HTMLElement, show(screen: Screen): void } | undefined} The dialog's, once opened. */
  let content;

  function open() {
    const mayChoose = latest.maps.length > 0;
    if (mayChoose) send(["Do", "MAPS"]);
    openDialog(mayChoose ? "Choose a map" : "The map", (close) => {
      const choose = (/** @type {MapCard} */ { intents }) => {
        close();
        if (intents.length > 0) send(...intents);
      };
      content = mayChoose ? mapChoices(choose) : enlargedMap();
      content.show(latest);
      return content.root;
    });
  }

  return {
    root,
    /** @param {Screen} screen */
    show(screen) {
      latest = screen;
      const { chosenMap, maps } = screen;
      face.show(chosenMap);
      verb.textContent = maps.length > 0 ? "Maps" : "Map";
      if (content?.root.isConnected) content.show(screen);
    },
  };
}
