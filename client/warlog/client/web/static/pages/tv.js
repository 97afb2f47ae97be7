// The /tv pages, for a large screen with no input.

import { h, panel, richText } from "../dom.js";
import { boardPanel } from "../panels/board.js";
import { dicePanel } from "../panels/dice.js";
import { linesPanel } from "../panels/feed.js";
import { headerPanel } from "../panels/header.js";
import { invitationCard } from "../panels/invitation.js";
import { playerChips } from "../panels/players.js";
import { resultsCard } from "../panels/results.js";
import { graphPanel } from "../panels/timeline.js";
import { waitingCard } from "./entry.js";
import { seatRow } from "./lobby.js";

/** @import { Page, Screen } from "../screen.js" */

/** @param {(screen: Screen) => HTMLElement[]} beside @returns {Page} */
function invitationPage(beside) {
  const root = h("main", "tv inviting");
  const draw = panel(root, (/** @type {Screen} */ screen) => [
    invitationCard(screen.invitation),
    h("div", "stack", h("h1", "brand", "WARLOG"), beside(screen)),
  ]);
  return { root, show: draw };
}

export function tvDoorPage() {
  return invitationPage(({ door }) => [
    h("p", "card", door.text, door.mayAsk && " Reload this page to ask again."),
  ]);
}

export function tvWaitingPage() {
  return invitationPage(({ waiting }) => [waitingCard(waiting)]);
}

export function idlePage() {
  return invitationPage(({ invitation }) => [
    h(
      "p",
      "",
      `No game is going on. ${invitation ? "Scan the code" : `Open ${location.host}`} to start one.`,
    ),
  ]);
}

export function tvLobbyPage() {
  return invitationPage(({ seats, options, tonight }) => [
    h("p", "note tonight", tonight),
    h(
      "ul",
      "card seats",
      seats.map((seat) => seatRow(seat)),
    ),
    h(
      "p",
      "quiet",
      options
        .map(({ label, value }) => `${label}: ${value} ·`.replaceAll(" ", "\u00a0"))
        .join(" ")
        .slice(0, -2),
    ),
  ]);
}

/** @returns {Page} */
export function tvTablePage() {
  const [header, board] = [headerPanel(), boardPanel(() => {}, { large: true, still: true })];
  const [dice, talk, graph] = [dicePanel(), linesPanel(), graphPanel()];
  const [players, line, results] = [h("div", "chips"), h("p", "card line"), h("div", "ending")];
  const showPlayers = panel(players, playerChips);
  const showLine = panel(line, richText);
  const showResults = panel(
    results,
    (/** @type {Screen["results"]} */ ended, /** @type {Screen["tonight"]} */ tonight) =>
      ended && [resultsCard(ended), h("p", "note tonight", tonight)],
  );
  const invitation = h("div", "corner");
  const showInvitation = panel(invitation, invitationCard);
  const side = h("div", "side", line, dice.root);
  return {
    root: h(
      "main",
      "tv watching",
      header.root,
      board.root,
      talk.root,
      graph.root,
      players,
      side,
      results,
      invitation,
    ),
    show(screen) {
      // What spectators may see is no matter here: a television sees only what every player does.
      const notes = screen.header.notes.filter((note) => !note.startsWith("Spectators"));
      header.show({ ...screen, header: { ...screen.header, notes } });
      board.show(screen);
      dice.show(screen.dice);
      talk.show(
        Object.fromEntries(
          Object.entries(screen.feed)
            .filter(([, { kind }]) => kind === "talk")
            .slice(-2),
        ),
      );
      showPlayers(screen.players);
      showInvitation(screen.invitation);
      showLine(screen.prompt.words);
      showResults(screen.results, screen.tonight);
      graph.show(screen);
    },
    close: board.close,
  };
}
