// What lies on top of any page: a question from the group, and the way to the next game.

import { afterAMoment, button, h, intentButton, panel } from "../dom.js";

/** @import { Question } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

/** @param {Send} send */
export function banners(send) {
  const next = h("a", { className: "next-game", hidden: true });
  const asking = h("section", { className: "asking", role: "alert", hidden: true });
  const root = h("div", "banners", next, asking);
  /** @type {string | undefined} The key of the question that is left for the others to answer. */
  let putAway;

  const [asked, more] = [h("div", "asked"), h("p", "note")];
  asking.append(asked, more);

  function ignore() {
    putAway = asking.dataset.key;
    asking.hidden = true;
  }

  const draw = panel(asked, (/** @type {Question} */ { title, text, words, yes, no, isOffer }) => [
    h("p", "strong", title),
    !isOffer && Object.assign(button("✕", ignore, "plain"), { ariaLabel: "Hide this question" }),
    words && h("p", "", h("span", "quiet", "Their screen shows "), h("b", "words", words)),
    text && h("p", "quiet", text),
    h("div", "row", afterAMoment(intentButton(yes, send, "main")), afterAMoment(intentButton(no, send))),
  ]);

  // A modal dialog covers and disables all that is outside it, so the banners move into the topmost.
  function moveToTop() {
    const top = [...document.querySelectorAll("dialog[open]")].pop() ?? document.body;
    if (root.parentNode !== top) top.append(root);
  }
  new MutationObserver(moveToTop).observe(document.body, { childList: true });
  moveToTop();

  return (/** @type {Screen} */ { question, rematch, nextGame, results }) => {
    const offer = (rematch?.game !== results?.next && rematch) || nextGame;
    next.hidden = !offer;
    if (offer && next.pathname !== `/play/${offer.game}`) next.href = `/play/${offer.game}`;
    if (offer && next.textContent !== offer.label) next.textContent = offer.label;
    asking.hidden = !question || question.key === putAway;
    asking.dataset.key = question?.key ?? "";
    more.textContent = question?.more ?? "";
    if (question) draw({ ...question, more: "" }); // a new count must not replace the buttons
  };
}
