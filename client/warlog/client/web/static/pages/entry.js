// The pages before a game: the list of games, a name for a seat, a password, and errors.

import { button, h, link, panel } from "../dom.js";
import { openDialog } from "../panels/dialogs.js";
import { newClaim, newToken, store, storeClaim, stored } from "../storage.js";

/** @import { ListedGame, Notice } from "schema" */
/** @import { Visit } from "../main.js" */
/** @import { Page } from "../screen.js" */

/** @param {...(import("../dom.js").Child | import("../dom.js").Child[])} children */
export function sheet(...children) {
  return h("main", "sheet", h("h1", "brand", "WARLOG"), ...children);
}

/**
 * @param {string} label @param {string} verb @param {Partial<HTMLInputElement>} properties
 * @param {(text: string) => void} done
 */
export function question(label, verb, properties, done) {
  const input = h("input", { required: true, autofocus: true, enterKeyHint: "go", ...properties });
  const form = h("form", "question", h("label", "", label, input), h("button", "main", verb));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) done(input.value.trim());
  };
  return form;
}

/** @param {string} verb @param {(name: string) => void} done */
function nameQuestion(verb, done) {
  const properties = { value: stored().name, maxLength: 20, autocapitalize: "words", spellcheck: false };
  return question("Your name", verb, properties, (name) => {
    store({ name });
    done(name);
  });
}

/** @param {Visit} visit */
function codeButton({ reopen }) {
  const properties = {
    placeholder: "ABCD-EFGH",
    autocapitalize: "characters",
    spellcheck: false,
    maxLength: 20,
  };
  return button("I have a seat code", () =>
    openDialog("Move a seat here", (close) =>
      question("The code", "Take my seat", properties, (code) => {
        close();
        storeClaim("", { tokens: [newToken()] });
        reopen({ code });
      }),
    ),
  );
}

/** @param {ListedGame} game */
function gameSummary({ map, players, status, date, over }) {
  return h(
    "div",
    "",
    h("p", "strong", players.join(", ") || "Nobody yet"),
    h("p", "quiet", [map, status, over && date].filter(Boolean).join(" · ")),
  );
}

/** @param {ListedGame} listed */
function row(listed) {
  const { game, open, over } = listed;
  const mine = stored().claims[game]?.tokens?.length;
  const joining = !over && (mine || open) && link(mine ? "Return" : "Join", `/play/${game}`, "main");
  return h(
    "li",
    "card",
    gameSummary(listed),
    over ? link("Review", `/watch/${game}#review`) : link("Watch", `/watch/${game}`),
    joining,
  );
}

/** @param {Visit} visit @returns {Page} */
export function homePage(visit) {
  const lists = h("div", "stack");
  const showGames = panel(lists, (/** @type {ListedGame[]} */ games) => {
    const [open, finished] = [games.filter(({ over }) => !over), games.filter(({ over }) => over)];
    return [
      open.length ? h("ul", "games", open.map(row)) : h("p", "quiet", "No game is going on here."),
      h("div", "row", button("New game", create, open.length ? "" : "main"), codeButton(visit)),
      finished.length > 0 && [
        link("Standings", "/standings"),
        h("h2", "", "Finished games"),
        h("ul", "games", finished.map(row)),
      ],
    ];
  });

  function create() {
    openDialog("New game", (close) =>
      nameQuestion("Open the lobby", (name) => {
        close();
        storeClaim("", newClaim([name], newToken()));
        visit.reopen({ create: true });
      }),
    );
  }

  return { root: sheet(lists), show: ({ games }) => showGames(games) };
}

/** @param {Visit} visit @returns {Page} */
export function joinPage(visit) {
  const { game, reopen } = visit;
  const [about, late] = [h("div", "card"), h("div", "stack")];
  /** @param {string} name @param {number} [seat] */
  function sitDown(name, seat) {
    storeClaim(game, { ...newClaim([name], stored().claims[game]?.host), seat });
    reopen();
  }
  /** @param {[number, string]} offer */
  function lateButton([seat, label]) {
    const question = (/** @type {() => void} */ close) =>
      nameQuestion("Ask the host", (name) => {
        close();
        sitDown(name, seat);
      });
    return button(label, () => openDialog(label, question));
  }
  const form = nameQuestion("Sit down", sitDown);
  const full = h(
    "p",
    "",
    "Every seat is taken. You can watch, or move your seat here with a code from the host.",
  );
  const watch = link("Watch", `/watch/${game}`);
  const showAbout = panel(about, gameSummary);
  const showLate = panel(late, (/** @type {[number, string][]} */ offers) => offers.map(lateButton));
  const alternatives = h("div", "row", watch, codeButton(visit));
  return {
    root: sheet(about, form, full, late, alternatives, link("All games", "/#all", "plain")),
    show({ games: [listed], lateSeats }) {
      showAbout(listed);
      showLate(lateSeats);
      form.hidden = !listed.open;
      full.hidden = listed.open;
      late.hidden = lateSeats.length === 0;
      watch.classList.toggle("main", !listed.open);
    },
  };
}

/** @param {Visit} visit @returns {Page} */
export function waitingPage({ game }) {
  const news = h(
    "p",
    { className: "card", role: "status" },
    "The host has been asked. Wait here for the answer.",
  );
  return { root: sheet(news, link("Watch instead", `/watch/${game}`)), show() {} };
}

/** @param {Visit} visit @returns {Page} */
export function passwordPage({ reopen }) {
  const why = h("p", { role: "alert" });
  const form = question("Password", "Come in", { type: "password", maxLength: 200 }, (password) => {
    store({ password });
    reopen();
  });
  return {
    root: sheet(why, form),
    show({ notice }) {
      why.textContent = notice.text;
    },
  };
}

/** @param {Visit} visit @returns {Page} */
export function noticePage({ reopen }) {
  const content = h("div", "stack");
  const showNotice = panel(content, (/** @type {Notice} */ { code, text }) => [
    h("p", { className: "card", role: "alert" }, text),
    code !== "unknown_game" && button(code === "replaced" ? "Play here" : "Go on", () => reopen(), "main"),
    link("All games", "/#all"),
  ]);
  return { root: sheet(content), show: ({ notice }) => showNotice(notice) };
}
