// The review: each player's story, and a list of their mistakes.

import { assign, button, h, nameLabel, panel } from "../dom.js";

/** @import { Lesson, PlayerReview, Review } from "schema" */

/** @param {PlayerReview} player */
export function storyOf({ name, colour, figures, story }) {
  return h("p", "", nameLabel(name, colour), h("small", "quiet", ` ${figures}`), h("br"), story.join(" "));
}

/**
 * @param {Review} review @param {string | undefined} reader @param {string | undefined} last The name last shown.
 * @param {(lesson: Lesson, name: string) => void} onChoose
 */
export function reviewSheet({ players, own, first }, reader, last, onChoose) {
  const root = h("div", "stack review");
  const show = panel(root, (/** @type {number} */ seat) => {
    const player = (players[seat].name === reader ? own : players)[seat];
    const tabs = players.map(({ name, colour }, index) =>
      assign(
        button(nameLabel(name, colour), () => show(index), index === seat ? "lit" : ""),
        { ariaPressed: String(index === seat) },
      ),
    );
    const lessons = player.lessons.map((lesson) =>
      button(
        [h("b", lesson.verdict, lesson.title), lesson.text],
        () => onChoose(lesson, player.name),
        "lesson",
      ),
    );
    const invitation = lessons.length > 0 && h("p", "quiet", "Tap one to see the better plan on the board.");
    return [h("div", "reviewed", tabs), storyOf(player), invitation, lessons];
  });
  const mine = players.findIndex(({ name }) => name === (last ?? reader));
  show(mine < 0 ? first : mine);
  return root;
}
