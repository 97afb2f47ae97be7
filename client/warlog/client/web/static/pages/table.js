// A game being played or watched: the board and its panels. The style sheet arranges them.

import { assign, button, h, link, panel } from "../dom.js";
import { boardPanel } from "../panels/board.js";
import { chatButton } from "../panels/chat.js";
import { backToReview, comparisonPanel } from "../panels/comparison.js";
import { controlsPanel } from "../panels/controls.js";
import { isDialogOpen, menuItem, openDialog, rulesButton } from "../panels/dialogs.js";
import { dicePanel } from "../panels/dice.js";
import { linesPanel } from "../panels/feed.js";
import { landSummary, openFinder } from "../panels/finder.js";
import { notMeButton } from "../panels/forms.js";
import { missionButton } from "../panels/hand.js";
import { headerPanel } from "../panels/header.js";
import { liveHistory } from "../panels/history.js";
import { openInvitation } from "../panels/invitation.js";
import { lessonPanel } from "../panels/lesson.js";
import { targetRows } from "../panels/odds.js";
import { chipsPanel, playerTable } from "../panels/players.js";
import { recapPanel } from "../panels/recap.js";
import { resultsDialog } from "../panels/results.js";
import { timelinePanel } from "../panels/timeline.js";
import { store, stored } from "../storage.js";

/** @import { Visit } from "../main.js" */
/** @import { Page, Screen } from "../screen.js" */

const INSPECT_MS = 8000;

/** The terminal's keys. Each presses its button, if that is on the page. */
const SHORTCUTS = {
  e: "END",
  u: "UNDO",
  i: "HINT",
  p: "PLAN",
  l: "LIMIT",
  c: "CARDS",
  t: "CHAT",
  r: "RERUN",
  "/": "FIND",
  Escape: "BACK",
};

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const action = /** @type {Record<string, string>} */ (SHORTCUTS)[event.key];
  const isBusy = isDialogOpen() || document.querySelector("input[type=text]:focus");
  if (!action || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-intent="Do,${action}"]`))?.click();
}

/** @param {() => Screen} now @param {Visit} visit @param {() => void} showRecap */
function openMenu(now, visit, showRecap) {
  openDialog("Menu", (close) => {
    const [{ muted }, { players, about, hasGameMenu, recap, invitation, seated, results, secondTry }] = [
      stored(),
      now(),
    ];
    return [
      playerTable(players),
      h("p", "quiet", about.text),
      secondTry?.text && h("p", "note", secondTry.text),
      secondTry?.parent && backToReview(secondTry.parent),
      hasGameMenu
        ? menuItem("Game: pause, rewind, resign, leave…", close, () => visit.send(["Do", "MENU"]))
        : link("All games", "/#all"),
      recap && menuItem("Since your last turn", close, showRecap),
      rulesButton(() => now().rules),
      invitation && menuItem("Invite a friend", close, () => openInvitation(now().invitation)),
      seated && !results && link("Add a player on this device", `/play/${about.game}#add`),
      ...(now().playsAs ?? []).map((name) => notMeButton(visit, name)),
      seated &&
        menuItem(muted ? "Turn sound and vibration on" : "Mute sound and vibration", close, () =>
          store({ muted: !muted }),
        ),
    ];
  });
}

/** @param {Visit} visit @returns {Page} */
export function tablePage(visit) {
  const { send } = visit;
  /** @type {Screen} */
  let screen;
  /** @type {number | undefined} The land that was tapped out of turn. */
  let inspected;
  /** @type {ReturnType<typeof openFinder> | undefined} */
  let showFinder;
  const showMenu = () => openMenu(() => screen, visit, showRecap);
  const header = headerPanel(assign(button("☰", showMenu, "plain menu"), { ariaLabel: "Menu" }));
  const board = boardPanel(pick);
  const [players, targets] = [h("section", "card players"), h("div", "card targets")];
  const [chips, dice, diceOverMap] = [chipsPanel(showMenu), dicePanel(), dicePanel("over-map")];
  const [feed, history] = [linesPanel(undefined, "Latest moves"), liveHistory(send, board.locate)];
  const [controls, timeline, results] = [controlsPanel(send), timelinePanel(send), resultsDialog(send)];
  const [recap, mission] = [recapPanel(send, board.locate, () => show(screen)), missionButton(board.locate)];
  const [cards, find] = [button("", () => send(["Do", "CARDS"])), button("Find", findLand)];
  [cards.dataset.intent, find.dataset.intent] = ["Do,CARDS", "Do,FIND"];
  const [chat, comparison] = [chatButton(send), comparisonPanel(() => show(screen))];
  const lesson = lessonPanel();
  const land = h("p", { className: "card inspected", role: "status" });
  const showLand = panel(land, (/** @type {number | undefined} */ territory, /** @type {unknown} */ _) => {
    const picture = board.picture();
    if (!picture || territory === undefined) return null;
    const borders = picture.territories[territory].neighbours.map((other) => picture.territories[other].name);
    return [
      ...landSummary(picture, screen, territory),
      h("span", "quiet", `. Borders ${borders.join(", ")}.`),
    ];
  });
  const showPlayers = panel(players, playerTable);
  const showTargets = panel(targets, (/** @type {Screen["odds"]} */ odds) => targetRows(odds, send));
  let forgetLand = 0;
  addEventListener("keydown", pressShortcut);
  feed.root.onclick = history.open;

  /** @param {number} territory @param {boolean} secondary */
  function pick(territory, secondary) {
    if (screen.header.mine && screen.picked) return send(["Pick", territory, secondary, false]);
    if (screen.picked) send(["Scout", territory]);
    return inspect(territory);
  }

  /** @param {number} [territory] */
  function inspect(territory) {
    inspected = territory;
    clearTimeout(forgetLand);
    if (territory !== undefined) forgetLand = setTimeout(() => inspect(), INSPECT_MS);
    show(screen);
  }

  function showRecap() {
    if (!comparison.root.hidden) comparison.putAway(); // a small screen has room for only one
    recap.open();
  }

  function findLand() {
    const picture = board.picture();
    if (picture) showFinder = openFinder(picture, screen, board.locate);
  }

  const tools = h("div", "row tools", cards, mission.root, button("History", history.open), find, chat.root);
  const news = h("div", "recent", dice.root, feed.root);
  const side = h(
    "div",
    "side",
    lesson.root,
    comparison.root,
    land,
    recap.root,
    controls.root,
    timeline.root,
    tools,
    targets,
    players,
    news,
  );
  const root = h("main", "table", header.root, chips.root, board.root, diceOverMap.root, side);

  /** @param {Screen} next */
  function show(next) {
    screen = next;
    for (const part of [
      header,
      lesson,
      comparison,
      recap,
      controls,
      timeline,
      chips,
      history,
      mission,
      chat,
      results,
    ])
      part.show(screen);
    root.classList.toggle("moving", screen.header.mine);
    root.classList.toggle("recapping", !recap.root.hidden);
    root.classList.toggle("comparing", !comparison.root.hidden);
    board.show(screen);
    showPlayers(screen.players);
    showTargets(screen.odds);
    if (screen.header.mine || (screen.picked?.source ?? null) !== null) inspected = undefined;
    showLand(inspected, [screen.owners[inspected ?? -1], screen.armies[inspected ?? -1]]);
    showFinder?.(screen);
    dice.show(screen.dice);
    diceOverMap.show(screen.dice);
    feed.show(screen.feed);
    cards.textContent = `Cards ${screen.hand.cards?.length}`;
    cards.hidden = !screen.hand.cards;
    cards.classList.toggle("lit", Boolean(screen.hand.worth));
  }

  return {
    root,
    show,
    close() {
      removeEventListener("keydown", pressShortcut);
      clearTimeout(forgetLand);
      for (const part of [board, results, recap]) part.close();
    },
  };
}
