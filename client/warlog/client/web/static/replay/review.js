// The review: each player's game in a few words, with their turning point and lessons to tap.

import { assign, button, fill, h, nameLabel, panel } from "../dom.js";

/** @import { Marked, Named, PlayerReview, Review } from "schema" */
/** @typedef {(review: Review | undefined, percent: number) => void} OnReview Called as more becomes ready. */

/** @param {Named} named @param {PlayerReview} player */
function summaryOf({ name, colour }, { figures, summary }) {
  return h("p", "", nameLabel(name, colour), h("small", "quiet", ` ${figures}`), h("br"), summary);
}

/** Everyone's, for the report. @param {Named[]} seats @returns {{ root: HTMLElement, show: OnReview }} */
export function summaries(seats) {
  const root = h("div", "stack");
  return {
    root,
    show(review, percent) {
      const told = review?.players.map((player, seat) => player && summaryOf(seats[seat], player));
      if (told?.every(Boolean)) fill(root, told, h("small", "quiet", review?.legend));
      else fill(root, h("p", "quiet", `Reviewing the game: ${percent}%`));
    },
  };
}

/** @param {Marked} marked */
export const titleOf = ({ kind, title }) => h("b", kind.replace(" ", "-"), title);

/**
 * @param {Named[]} seats @param {number | undefined} me
 * @param {number | undefined} seat The one to show. Without one, the review says which.
 * @param {(marked: Marked, seat: number) => void} onChoose
 * @returns {{ root: HTMLElement, show: OnReview }}
 */
export function reviewSheet(seats, me, seat, onChoose) {
  /** @type {Review | undefined} */
  let review;
  let percent = 0;
  const tabs = seats.map(({ name, colour }, index) =>
    button(nameLabel(name, colour), () => {
      seat = index;
      draw();
    }),
  );
  const [waiting, page] = [h("p", "quiet"), h("div", "stack")];
  const showPage = panel(page, (/** @type {number} */ shown, /** @type {PlayerReview=} */ player) => {
    if (!player) return null;
    const marks = player.marks.map((marked) =>
      button([titleOf(marked), marked.text], () => onChoose(marked, shown), "marked"),
    );
    return [
      summaryOf(seats[shown], player),
      marks.length > 0 && h("small", "quiet", "Tap one to see it on the board."),
      marks,
      h("small", "quiet", review?.legend),
    ];
  });

  function draw() {
    seat ??= review?.first;
    for (const [index, tab] of tabs.entries()) {
      tab.classList.toggle("lit", index === seat);
      assign(tab, { ariaPressed: String(index === seat), ariaBusy: String(!review?.players[index]) });
    }
    const player = (seat === me ? review?.own : review?.players)?.[seat ?? 0] ?? undefined;
    const whose = seat === undefined ? "the" : seat === me ? "your" : `${seats[seat].name}'s`;
    assign(waiting, { hidden: Boolean(player), textContent: `Reviewing ${whose} game: ${percent}%` });
    showPage(seat ?? 0, player);
  }

  return {
    root: h("div", "stack review", h("div", "reviewed", tabs), waiting, page),
    show(...news) {
      [review, percent] = news;
      draw();
    },
  };
}
