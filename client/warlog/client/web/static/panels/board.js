// Fetches the map's picture, and turns the screen into the board's scene.

import { Board } from "../board/board.js";
import { BLANK_SCENE } from "../board/scene.js";
import { h } from "../dom.js";

/** @import { Picture, Plan } from "../board/scene.js" */
/** @import { Screen } from "../screen.js" */

const RETRY_MS = 1000;

/**
 * @param {(territory: number, secondary: boolean) => void} onPick
 * @param {{ large?: boolean, still?: boolean, picture?: Picture, onDrawn?(): void }} options
 *   Without a `picture`, it fetches the one that the screen names. `onDrawn` is called once the map is there.
 */
export function boardPanel(onPick, { picture, onDrawn, ...options } = {}) {
  const root = h("div", "map");
  /** @type {Board | undefined} */
  let board;
  /** @type {Screen | undefined} The latest, until the panel is closed. */
  let screen;
  /** @type {Plan} */
  let plan = [];

  function draw() {
    if (!screen || !picture) return;
    const { owners, armies, sides, capitals, holders, moved, picked, recap, isRerun } = screen;
    const isFirst = !board;
    board ??= new Board(root, picture, { onPick, ...options });
    const marks = { ...moved, ...picked, follow: true, lost: recap?.lost ?? [], isRerun: Boolean(isRerun) };
    board.show({ ...BLANK_SCENE, owners, armies, sides, capitals, holders, plan, ...marks });
    if (isFirst) onDrawn?.();
  }

  async function fetchPicture() {
    while (screen && !picture) {
      try {
        picture = await (await fetch(screen.picture)).json();
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    draw();
  }

  return {
    root,
    /** @param {Screen} next @param {Plan} nextPlan */
    show(next, nextPlan = []) {
      const isFirst = !screen;
      [screen, plan] = [next, nextPlan];
      if (picture) draw();
      else if (isFirst) fetchPicture();
    },
    /** Flies to these territories, and outlines and names them for a while. @param {number[]} territories */
    locate: (territories) => board?.locate(territories),
    /** The map's outline, once it has come. */
    picture: () => picture,
    /** Keeps the map's text clear of these, and returns whether they hide no land. @param {Element[]} panels */
    layUnder: (panels) => board?.layUnder(panels) ?? false,
    close() {
      screen = undefined;
      board?.destroy();
    },
  };
}
