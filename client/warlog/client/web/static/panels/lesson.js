// The lesson that a second try began from, for as long as its first turn lasts.

import { assign, button, fill, h } from "../dom.js";
import { storedLesson } from "../storage.js";
import { openDialog } from "./dialogs.js";

/** @import { Marked } from "schema" */
/** @import { Screen } from "../screen.js" */

export function lessonPanel() {
  /** @type {Marked | undefined} */
  let lesson;
  const words = h("span");
  const root = assign(button(words, open, "lesson"), { hidden: true });

  /** A small screen has room only for the heading. */
  function open() {
    if (lesson) openDialog(lesson.title, () => h("p", "", lesson?.text));
  }

  return {
    root,
    /** @param {Screen} screen */
    show({ secondTry }) {
      if (secondTry?.isFirstTurn && !lesson) {
        lesson = storedLesson(secondTry.parent, secondTry.seq);
        if (lesson)
          fill(words, h("b", "note", "What the review said"), h("span", "lesson-text", `: ${lesson.text}`));
      }
      root.hidden = !lesson || !secondTry?.isFirstTurn;
    },
  };
}
