// The /tv pages, for a large screen with no input.

import { h, panel } from "../dom.js";
import { boardPanel } from "../panels/board.js";
import { invitationCard } from "../panels/invitation.js";
import { resultsCard } from "../panels/results.js";
import { thumbnail } from "../panels/thumbnail.js";
import { graphPanel } from "../panels/timeline.js";
import { waitingCard } from "./entry.js";
import { seatRow } from "./lobby.js";
import { diceRows, moveLine, playerRows, statusLines, talkLines } from "./tv-panels.js";

/** @import { Page, Screen } from "../screen.js" */

const MANY_PLAYERS = 7; // from which their rows are lower

/** @param {string} kind @param {HTMLElement[]} children */
function television(kind, ...children) {
  return h("main", `tv ${kind}`, children);
}

/** @param {(screen: Screen) => HTMLElement[]} beside @returns {Page} */
function invitationPage(beside) {
  const root = television("tv-inviting");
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
  const picture = thumbnail();
  const page = invitationPage(({ seats, optionsSummary, tonight }) => [
    h("p", "note tv-tonight", tonight),
    picture.root,
    h(
      "ul",
      seats.some(({ team }) => team) ? "card seats tv-teams" : "card seats",
      seats.map((seat) => seatRow(seat)),
    ),
    h("p", "tv-options", h("b", "", optionsSummary.title), " ", h("span", "quiet", optionsSummary.text)),
  ]);
  page.root.classList.add("tv-lobby");
  return {
    root: page.root,
    /** @param {Screen} screen */
    show(screen) {
      page.show(screen);
      picture.show(screen.chosenMap.picture);
    },
  };
}

/** The panels lie over the sea if the map has room for them there, and else round its edge. @returns {Page} */
export function tvTablePage() {
  const board = boardPanel(() => {}, { large: true, still: true, onDrawn: arrange });
  const graph = graphPanel();
  const [status, players, move] = [h("header", "tv-status"), h("ul", "tv-players"), h("p", "tv-move")];
  const [dice, talk, code] = [h("div", "tv-dice"), h("div", "tv-talk"), h("div", "tv-code")];
  const [chances, ending] = [h("div", "tv-graph", graph.root), h("div", "tv-ending")];
  const panels = [status, players, move, dice, talk, chances, code];
  const root = television("tv-watching", h("h1", "tv-title", "warlog"), board.root, ending, ...panels);
  const [showStatus, showPlayers] = [panel(status, statusLines), panel(players, playerRows)];
  const showMove = panel(move, moveLine);
  const [showDice, showTalk] = [panel(dice, diceRows), panel(talk, talkLines)];
  const showCode = panel(code, invitationCard);
  const showEnding = panel(
    ending,
    (/** @type {Screen["results"]} */ results, /** @type {Screen["tonight"]} */ tonight) =>
      results && h("div", "tv-result", resultsCard(results), h("p", "note tv-tonight", tonight)),
  );
  let isOver = false;

  function arrange() {
    root.classList.add("tv-at-sea");
    if (!isOver && board.layUnder(panels)) return;
    root.classList.remove("tv-at-sea");
    board.layUnder([]);
  }

  addEventListener("resize", arrange);
  return {
    root,
    show(screen) {
      root.classList.toggle("tv-many", screen.players.length >= MANY_PLAYERS);
      board.show(screen);
      showStatus(screen.header, screen.clock);
      showPlayers(screen.players);
      showMove(screen.prompt.words);
      showDice(screen.dice);
      showTalk(
        Object.values(screen.feed)
          .filter(({ kind }) => kind === "talk")
          .slice(-2),
      );
      showCode(screen.invitation);
      showEnding(screen.results, screen.tonight);
      graph.show(screen);
      if (isOver === Boolean(screen.results)) return;
      isOver = !isOver;
      arrange();
    },
    close() {
      removeEventListener("resize", arrange);
      board.close();
    },
  };
}
