// Every line of the game. Choosing one shows its place on the board.

import { h } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { linesPanel } from "./feed.js";

/** @import { FeedLines } from "schema" */
/** @import { Screen, Send } from "../screen.js" */
/** @import { Locate } from "./feed.js" */

const ASK_AGAIN_MS = 4000; // a request is lost with its connection

/** Returns a function that adds lines. @param {Locate} locate @param {string} note */
export function openHistory(locate, note = "") {
  /** @type {FeedLines} */
  let all = {};
  const lines = linesPanel((places) => {
    close();
    locate(places);
  }, "History");
  const status = h("p", "quiet", note);
  const close = openDialog("History", () => h("div", "stack history", status, lines.root));
  return {
    root: lines.root,
    /** @param {FeedLines} more */
    add(more, isWhole = true) {
      all = { ...all, ...more };
      lines.show(all);
      if (isWhole) status.textContent = "Choose a move to see its place.";
    },
  };
}

/** The screen has only the latest lines, so the rest is asked for. @param {Send} send @param {Locate} locate */
export function liveHistory(send, locate) {
  /** @type {ReturnType<typeof openHistory> | undefined} */
  let history;
  /** @type {Screen} */
  let last;
  let isWhole = false;

  function ask() {
    if (isWhole || !history?.root.isConnected) return;
    send(["Do", "FEED"]);
    setTimeout(ask, ASK_AGAIN_MS);
  }

  return {
    open() {
      [history, isWhole] = [openHistory(locate, "Fetching the earlier moves…"), false];
      history.add(last.feed, false);
      ask();
    },
    /** @param {Screen} screen */
    show(screen) {
      if (history?.root.isConnected) {
        const answer = screen.history === last.history ? null : screen.history;
        isWhole ||= Boolean(answer);
        if (answer || screen.feed !== last.feed) history.add({ ...answer?.lines, ...screen.feed }, isWhole);
      }
      last = screen;
    },
  };
}
