// The list of games, and the page that offers the seats of one.

import { button, h, link, panel } from "../dom.js";
import { openDialog } from "../panels/dialogs.js";
import { codeButton, nameQuestion, notMeButton, sheet } from "../panels/forms.js";
import { stored } from "../storage.js";

/** @import { ListedGame } from "schema" */
/** @import { Visit } from "../main.js" */
/** @import { Page } from "../screen.js" */

/** @param {ListedGame} game */
function gameSummary({ map, players, status, date, over, label }) {
  return h(
    "div",
    "",
    label && h("small", "note", label),
    h("p", "strong", players.join(", ") || "Nobody yet"),
    h("p", "quiet", [map, status, over && date].filter(Boolean).join(" · ")),
  );
}

/** @param {ListedGame} listed */
function waysIn({ game, open, over, mine }) {
  if (over) return [link("Review", `/watch/${game}#review`)];
  if (mine || stored().claims[game]?.tokens?.length) return [link("Return", `/play/${game}`, "main")];
  const seat = open ? link("Join", `/play/${game}`, "main") : link("Ask for a seat", `/play/${game}`);
  return [link("Watch", `/watch/${game}`), seat];
}

/** @param {ListedGame[]} games */
function gameList(games) {
  const rows = games.map((listed) => h("li", "card", gameSummary(listed), h("div", "row", waysIn(listed))));
  return h("ul", "games", rows);
}

/** @param {Visit} visit @returns {Page} */
export function homePage(visit) {
  const [lists, people] = [h("div", "stack"), h("div", "card stack")];
  const showGames = panel(lists, (/** @type {ListedGame[]} */ games) => {
    const [open, finished] = [games.filter(({ over }) => !over), games.filter(({ over }) => over)];
    return [
      open.length ? gameList(open) : h("p", "quiet", "No game is going on here."),
      h("div", "row wraps", button("New game", create, open.length ? "" : "main"), codeButton(visit)),
      people,
      finished.length > 0 && [
        link("Standings", "/standings"),
        h("h2", "", "Finished games"),
        gameList(finished),
      ],
    ];
  });
  const showPeople = panel(people, (/** @type {string[]} */ names) => {
    const rows = names.map((name) => h("li", "", h("p", "strong", name), notMeButton(visit, name)));
    return names.length > 0 && [h("h2", "", "This device plays as"), h("ul", "games", rows)];
  });

  function create() {
    openDialog("New game", (close) =>
      nameQuestion("Open the lobby", (name) => {
        close();
        visit.begin({ wish: "create", name });
      }),
    );
  }

  return {
    root: sheet(lists),
    show({ games, people: names }) {
      showGames(games);
      showPeople(names);
    },
  };
}

/** @param {Visit} visit @returns {Page} */
export function joinPage(visit) {
  const { game, begin } = visit;
  const ownName = location.hash === "#add" ? "" : stored().name; // a friend is borrowing this device
  const [about, away, late, others] = [
    h("div", "card"),
    h("div", "stack"),
    h("div", "stack"),
    h("div", "stack"),
  ];

  /** @param {[number, string]} offer */
  function lateButton([seat, label]) {
    const question = (/** @type {() => void} */ close) => {
      const ask = (/** @type {string} */ name) => {
        close();
        begin({ wish: "sit", name, seat });
      };
      return nameQuestion("Ask the host", ask, ownName);
    };
    return button(label, () => openDialog(label, question));
  }

  const showAway = panel(away, (/** @type {string[]} */ names, /** @type {boolean} */ isOpen) => {
    const claim = (/** @type {string} */ name) =>
      button(`I am ${name}`, () => begin({ wish: "sit", name, is_member: true }), isOpen ? "" : "main");
    const unlisted = !isOpen && button("I am another of the players", askName, "plain");
    return names.length > 0 && [h("h2", "", "Is one of these seats yours?"), ...names.map(claim), unlisted];
  });
  const showLate = panel(
    late,
    (/** @type {[number, string][]} */ offers) =>
      offers.length > 0 && [h("h2", "", "New to this game?"), ...offers.map(lateButton)],
  );
  const showOthers = panel(
    others,
    (/** @type {ListedGame[]} */ games) => games.length > 0 && [h("h2", "", "Other games"), gameList(games)],
  );
  const showAbout = panel(about, gameSummary);
  const form = nameQuestion("Sit down", (name) => begin({ wish: "sit", name }), ownName);
  const full = h("p", "", "Every seat is taken. You can watch.");
  const askName = () =>
    openDialog("Move your seat here", (close) => {
      const claim = (/** @type {string} */ name) => {
        close();
        begin({ wish: "sit", name, is_player: true });
      };
      return nameQuestion("Go on", claim, ownName);
    });
  const returning = button("My seat is on another device", askName);
  const watch = link("Watch", `/watch/${game}`);
  const alternatives = h("div", "row wraps", watch, codeButton(visit), returning);
  return {
    root: sheet(about, form, full, away, late, alternatives, others, link("All games", "/#all", "plain")),
    show({ games: [listed, ...otherGames], away: names, lateSeats }) {
      showAbout(listed);
      showAway(names, listed.open);
      showLate(lateSeats);
      showOthers(otherGames);
      form.hidden = !listed.open;
      watch.textContent = listed.mine ? "Back to my seat" : "Watch"; // which leads there
      returning.hidden = listed.open || names.length > 0;
      full.hidden = listed.open || names.length + lateSeats.length > 0;
      watch.classList.toggle("main", !full.hidden);
    },
  };
}
