// What lies on top of any page: a question from the group, and the way to the next game.

import { afterAMoment, assign, button, h, intentButton, panel } from "../dom.js";

/** @import { Question } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

/** @param {Send} send */
export function banners(send) {
  const next = h("a", { className: "next-game", hidden: true });
  const asking = h("section", { className: "asking", role: "alert", hidden: true });
  const root = h("aside", { className: "banners", ariaLabel: "From the group" }, next, asking);
  /** @type {string | undefined} */
  let key;
  /** @type {string | undefined} The key of the question that is left for the others to answer. */
  let putAway;
  let path = location.pathname;

  const [asked, more] = [h("div", "asked"), h("p", "note")];
  asking.append(asked, more);

  function ignore() {
    putAway = key;
    showOrHide();
  }

  const draw = panel(asked, (/** @type {Question} */ { title, text, words, yes, no, isOffer }) => [
    h("p", "strong", title),
    !isOffer && assign(button("✕", ignore, "plain"), { ariaLabel: "Hide this question" }),
    words && h("p", "", h("span", "quiet", "Their screen shows "), h("b", "words", words)),
    text && h("p", "quiet", text),
    h("div", "row", afterAMoment(intentButton(yes, send, "main")), afterAMoment(intentButton(no, send))),
  ]);

  function showOrHide() {
    const hasOwnButton = key?.startsWith("rematch") && document.querySelector(".dialog .results");
    asking.hidden = !key || key === putAway || Boolean(hasOwnButton);
  }

  document.body.append(root);
  new MutationObserver(showOrHide).observe(document.body, { childList: true }); // dialogs come and go
  // The page makes room for this one, since it may stay for a whole game.
  const makeRoom = () => document.body.style.setProperty("--banner", `${next.offsetHeight}px`);
  new ResizeObserver(() => requestAnimationFrame(makeRoom)).observe(next);

  return (/** @type {Screen} */ { question, rematch, nextGame, results }) => {
    const offer = (rematch?.game !== results?.next && rematch) || nextGame;
    next.hidden = !offer;
    if (offer && next.pathname !== `/play/${offer.game}`) next.href = `/play/${offer.game}`;
    if (offer && next.textContent !== offer.label) next.textContent = offer.label;
    if (path !== location.pathname) [path, putAway] = [location.pathname, undefined];
    key = question?.key;
    showOrHide();
    more.textContent = question?.more ?? "";
    if (question) draw({ ...question, more: "" }); // a new count must not replace the buttons
  };
}
