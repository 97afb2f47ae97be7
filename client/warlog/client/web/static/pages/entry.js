// The pages on the way in: asking, a password, "Are you Ann?", waiting for an answer, and errors.

import { afterAMoment, button, h, link, panel } from "../dom.js";
import { codeButton, nameQuestion, notMeButton, question, sheet } from "../panels/forms.js";
import { store, stored } from "../storage.js";

/** @import { Notice, Waiting } from "schema" */
/** @import { Visit } from "../main.js" */
/** @import { Page } from "../screen.js" */

/** @param {Visit} visit @returns {Page} */
export function doorPage(visit) {
  const why = h("p", { className: "card", role: "status" });
  const form = nameQuestion("Ask to join", (name) => {
    if (!stored().name) store({ name });
    visit.begin({ wish: "sit", name });
  });
  return {
    root: sheet(why, form, codeButton(visit)),
    show({ door }) {
      why.textContent = door.text;
      form.hidden = !door.mayAsk;
    },
  };
}

/** @param {Visit} visit @returns {Page} */
export function passwordPage({ goOn }) {
  const why = h("p", { role: "alert" });
  let tries = 0;
  const form = question("Password", "Come in", { type: "password", maxLength: 200 }, (password) => {
    store({ password });
    tries++;
    why.textContent = "Checking…";
    goOn();
  });
  return {
    root: sheet(why, form),
    show({ notice }) {
      why.textContent = tries > 1 ? `Try ${tries}: ${notice.text}` : notice.text;
      why.className = tries > 0 ? "bad" : "";
      if (tries > 0) form.querySelector("input")?.select();
    },
  };
}

/** @param {Visit} visit @returns {Page} */
export function identityPage({ goOn }) {
  const content = h("div", "stack");
  const draw = panel(content, (/** @type {string} */ name) => {
    const form = nameQuestion("Use this name", (other) => goOn({ name: other }), `${name.slice(0, 18)} 2`);
    const yes = button(`Yes, I am ${name}`, () => goOn({ is_member: true }), "main");
    const answers = h(
      "div",
      "question",
      afterAMoment(yes),
      afterAMoment(button("No, I am someone else", rename)),
    );
    const headline = h("p", "headline", `Are you ${name}?`);
    function rename() {
      headline.textContent = "Choose another name";
      answers.replaceWith(form);
      form.querySelector("input")?.select();
    }
    const about = h("p", "quiet", "Someone in this group has that name, on another device.");
    return [h("div", "card stack centred", headline, about), answers];
  });
  return { root: sheet(content), show: ({ takenName }) => draw(takenName) };
}

/** @param {Waiting} waiting */
export function waitingCard({ words, text }) {
  const card = { className: "card stack centred", role: "status" };
  return h("div", card, words && h("p", "words", words), h("p", "", text));
}

/** @param {Visit} visit @returns {Page} */
export function waitingPage({ game, begin, giveUp }) {
  const withdraw = () => begin({ wish: "withdraw" });
  const content = h("div", "stack");
  const draw = panel(content, (/** @type {Waiting} */ waiting) => [
    waitingCard(waiting),
    waiting.words ? afterAMoment(button("Cancel", giveUp)) : link("Watch instead", `/watch/${game}`),
    !waiting.words && afterAMoment(button("Withdraw the request", withdraw)),
  ]);
  return { root: sheet(content), show: ({ waiting }) => draw(waiting) };
}

/** @param {Visit} visit @returns {Page} */
export function noticePage(visit) {
  const content = h("div", "stack notice");
  const playHere = () => visit.begin({ wish: "play_here" });
  const showNotice = panel(
    content,
    (/** @type {Notice} */ { code, text, isReplaced }, /** @type {string[]} */ names) => {
      const isGone = ["unknown_game", "called_off"].includes(code);
      return [
        h("p", { className: "card", role: "alert" }, text),
        !isGone &&
          (isReplaced ? button("Play here", playHere, "main") : button("Go on", visit.giveUp, "main")),
        isReplaced && names.map((name) => notMeButton(visit, name)),
        location.hash !== "#all" && link("All games", "/#all", isGone ? "main" : ""),
      ];
    },
  );
  return { root: sheet(content), show: ({ notice, playsAs }) => showNotice(notice, playsAs ?? []) };
}
