// Turns the screen into the board's scene.

import { Board } from "../board/board.js";
import { BLANK_SCENE } from "../board/scene.js";
import { h } from "../dom.js";

/** @import { Screen } from "../screen.js" */

/**
 * @param {(territory: number, secondary: boolean) => void} onPick
 * @param {{ large?: boolean, still?: boolean }} options
 */
export function boardPanel(onPick, options = {}) {
  const root = h("div", "map");
  /** @type {Board | undefined} */
  let board;
  return {
    root,
    /** @param {Screen} screen */
    show({ picture, owners, armies, sides, capitals, holders, moved, picked }) {
      board ??= new Board(root, picture, { onPick, ...options });
      const marks = { ...moved, ...picked, follow: true };
      board.show({ ...BLANK_SCENE, owners, armies, sides, capitals, holders, ...marks });
    },
    close: () => board?.destroy(),
  };
}
