// Shows the page that the gateway names, and repeats this tab's errand until it is done.

import { alerts } from "./alerts.js";
import { Connection } from "./connection.js";
import { h } from "./dom.js";
import { gameInPath, opening, readLink, saveNews } from "./opening.js";
import { doorPage, identityPage, noticePage, passwordPage, waitingPage } from "./pages/entry.js";
import { homePage, joinPage } from "./pages/games.js";
import { lobbyPage } from "./pages/lobby.js";
import { replayPage } from "./pages/replay.js";
import { standingsPage } from "./pages/standings.js";
import { tablePage } from "./pages/table.js";
import { idlePage, tvDoorPage, tvLobbyPage, tvTablePage, tvWaitingPage } from "./pages/tv.js";
import { banners } from "./panels/banners.js";
import { closeDialogs, gatewayDialog } from "./panels/dialogs.js";
import { KEY_ITEM, newToken } from "./storage.js";

/** @import { Errand, PageName } from "schema" */
/** @import { Page, Screen, Send } from "./screen.js" */

/**
 * @typedef {object} Visit
 * @property {Send} send
 * @property {string} game
 * @property {(errand: Omit<Errand, "token">) => void} begin
 * @property {(changes?: Partial<Errand>) => void} goOn With the errand that is under way, if there is one.
 * @property {() => void} giveUp
 */

/** @type {Record<PageName, (visit: Visit) => Page>} */
const PAGES = {
  door: doorPage,
  password: passwordPage,
  identity: identityPage,
  waiting: waitingPage,
  home: homePage,
  join: joinPage,
  notice: noticePage,
  idle: idlePage,
  lobby: lobbyPage,
  table: tablePage,
  replay: replayPage,
  standings: standingsPage,
};
/** @type {typeof PAGES} */
const TV_PAGES = {
  ...PAGES,
  door: tvDoorPage,
  waiting: tvWaitingPage,
  lobby: tvLobbyPage,
  table: tvTablePage,
};

const isTelevision = () => location.pathname.startsWith("/tv");

/** @type {Errand | undefined} */
let errand;
let isReplaced = false; // otherwise two screens would keep taking the seat from each other
/** @type {{ key: string, page: Page } | undefined} */
let current;
/** @type {Screen | undefined} */
let lastScreen;

const connection = new Connection(() => ({ ...opening(), errand, is_replaced: isReplaced }), show);

/** Between two sockets nothing is wrong: that is the second half of a double tap. @type {Send} */
function send(...intents) {
  const sent = connection.send(intents);
  if (!sent && !connection.online) showToast("That has to wait until the connection is back.", "bad");
  return sent;
}

const { showToast, alert } = alerts();
const [dialog, showBanners] = [gatewayDialog(send), banners(send)];
const offline = h("p", { className: "offline", role: "alert", hidden: true });
document.body.append(offline);

/** A request for a seat may wait long for its answer, so it outlasts a reload. @param {Errand} [next] */
function setErrand(next) {
  errand = next;
  history.replaceState(next?.wish === "sit" ? next : null, "");
}

/** @param {Errand} [next] */
function reopen(next) {
  setErrand(next);
  isReplaced = false;
  connection.restart();
}

/** @returns {Errand | undefined} */
function errandInLink() {
  return readLink() ? { wish: "play_here", token: newToken() } : undefined;
}

/** @returns {Visit} */
function newVisit() {
  const path = location.pathname;
  /** A page stays on show until the next has come, and must not ask again meanwhile. @type {Visit["begin"]} */
  function begin(wanted) {
    const isUnderWay =
      errand && JSON.stringify({ ...wanted, token: errand.token }) === JSON.stringify(errand);
    if (!isUnderWay && path === location.pathname) reopen({ ...wanted, token: newToken() });
  }
  return {
    send,
    game: gameInPath(),
    begin,
    goOn: (changes) => reopen(errand && { ...errand, ...changes }),
    giveUp: () => reopen(),
  };
}

function show() {
  const { screen, online } = connection;
  offline.hidden = online || screen.page === "replay";
  offline.textContent = screen.seated ? "Reconnecting… Your seat is kept." : "Reconnecting…";
  if (!online || !(screen.page || screen.go)) return;
  saveNews(screen, lastScreen);
  lastScreen = screen;
  if (screen.errandDone && errand) setErrand();
  if (screen.go) {
    history.replaceState(null, "", screen.go);
    return reopen(errand);
  }
  if (screen.seated && location.hash) history.replaceState(null, "", location.pathname);
  isReplaced = screen.page === "notice" && screen.notice.isReplaced;

  const key = `${screen.page} ${location.pathname} ${screen.about?.game}`;
  if (current?.key !== key) {
    current?.page.close?.();
    dialog(undefined);
    closeDialogs();
    current = { key, page: (isTelevision() ? TV_PAGES : PAGES)[screen.page](newVisit()) };
    document.getElementById("page")?.replaceChildren(current.page.root);
  }
  current.page.show(screen);
  dialog(screen.dialog);
  showBanners(screen);
  alert(screen);
}

addEventListener("hashchange", () => {
  // An invitation may come while a name waits at the door.
  reopen(errandInLink() ?? (location.hash ? undefined : errand));
});
// If two new tabs each made a key, the one that was saved last counts for both.
addEventListener("storage", ({ key }) => key === KEY_ITEM && !isReplaced && reopen(errand));
reopen(errandInLink() ?? history.state ?? undefined);
