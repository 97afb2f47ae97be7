// A game being played or watched: the board and its panels. The style sheet arranges them.

import { button, h, link, panel } from "../dom.js";
import { boardPanel } from "../panels/board.js";
import { chatButton } from "../panels/chat.js";
import { controlsPanel } from "../panels/controls.js";
import { openDialog, rulesButton } from "../panels/dialogs.js";
import { dicePanel } from "../panels/dice.js";
import { linesPanel } from "../panels/feed.js";
import { notMeButton } from "../panels/forms.js";
import { cardsLabel } from "../panels/hand.js";
import { headerPanel } from "../panels/header.js";
import { openInvitation } from "../panels/invitation.js";
import { targetRows } from "../panels/odds.js";
import { playerChips, playerTable } from "../panels/players.js";
import { resultsDialog } from "../panels/results.js";
import { timelinePanel } from "../panels/timeline.js";
import { store, stored } from "../storage.js";

/** @import { Visit } from "../main.js" */
/** @import { Page, Screen } from "../screen.js" */

/** The terminal's keys. Each presses its button, if that is on the page. */
const SHORTCUTS = {
  e: "END",
  u: "UNDO",
  i: "HINT",
  p: "PLAN",
  l: "LIMIT",
  c: "CARDS",
  t: "CHAT",
  Escape: "BACK",
};

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const action = /** @type {Record<string, string>} */ (SHORTCUTS)[event.key];
  const isBusy = document.querySelector("dialog[open], input[type=text]:focus");
  if (!action || isBusy || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-intent="Do,${action}"]`))?.click();
}

/** @param {() => Screen} now @param {Visit} visit */
function openMenu(now, visit) {
  openDialog("Menu", (close) => {
    const menuItem = (/** @type {string} */ label, /** @type {() => void} */ then) =>
      button(label, () => {
        close();
        then();
      });
    const { muted } = stored();
    return [
      playerTable(now().players),
      h("p", "quiet", now().about.text),
      menuItem("Game: pause, rewind, resign, leave…", () => visit.send(["Do", "MENU"])),
      menuItem("What has happened", () => openFeed(now())),
      rulesButton(() => now().rules),
      now().invitation && menuItem("Invite a friend", () => openInvitation(now().invitation)),
      now().seated && !now().results && link("Add a player on this device", `/play/${now().about.game}#add`),
      ...(now().playsAs ?? []).map((name) => notMeButton(visit, name)),
      menuItem(muted ? "Turn sound and vibration on" : "Mute sound and vibration", () =>
        store({ muted: !muted }),
      ),
    ];
  });
}

/** @param {Screen} screen */
function openFeed({ feed }) {
  const lines = linesPanel();
  openDialog("What has happened", () => lines.root);
  lines.show(feed);
}

/** @param {Visit} visit @returns {Page} */
export function tablePage(visit) {
  const { send } = visit;
  /** @type {Screen} */
  let screen;
  const menu = button("☰", () => openMenu(() => screen, visit), "plain menu");
  menu.ariaLabel = "Menu";
  const header = headerPanel(menu);
  const board = boardPanel((territory, secondary) => send(["Pick", territory, secondary, false]));
  const [chips, players, targets] = [
    h("div", "chips"),
    h("section", "card players"),
    h("div", "card targets"),
  ];
  const [dice, feed, timeline, chat] = [dicePanel(), linesPanel(), timelinePanel(send), chatButton(send)];
  const cards = button("", () => send(["Do", "CARDS"]));
  cards.dataset.intent = "Do,CARDS";
  const controls = controlsPanel(send, [cards, chat.root]);
  const results = resultsDialog(send);
  const showChips = panel(chips, playerChips);
  const showPlayers = panel(players, playerTable);
  const showTargets = panel(targets, (/** @type {Screen["odds"]} */ odds) => targetRows(odds, send));
  chips.onclick = () => openMenu(() => screen, visit);
  addEventListener("keydown", pressShortcut);

  const news = h("div", "recent", dice.root, feed.root);
  const side = h("div", "side", controls.root, timeline.root, controls.tools, targets, players, news);
  const root = h("main", "table", header.root, chips, board.root, side);
  return {
    root,
    show(next) {
      screen = next;
      root.classList.toggle("choosing", Boolean(screen.odds?.chosen || screen.slider));
      header.show(screen);
      board.show(screen);
      controls.show(screen);
      timeline.show(screen);
      showChips(screen.players);
      showPlayers(screen.players);
      showTargets(screen.odds);
      dice.show(screen.dice);
      feed.show(screen.feed);
      chat.show(screen);
      cards.textContent = cardsLabel(screen.hand);
      cards.hidden = !cards.textContent;
      cards.classList.toggle("lit", Boolean(screen.hand.worth));
      results.show(screen);
    },
    close() {
      removeEventListener("keydown", pressShortcut);
      board.close();
      results.close();
    },
  };
}
