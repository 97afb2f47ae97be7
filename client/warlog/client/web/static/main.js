// Shows the page that the gateway names, and repeats this tab's errand until it is done.

import { alerts } from "./alerts.js";
import { Connection } from "./connection.js";
import { followLinks, keepErrand, keptErrand, leaveReviewFor, replaceAddress } from "./navigation.js";
import { gameInPath, opening, readLink, saveNews } from "./opening.js";
import { doorPage, identityPage, noticePage, passwordPage, waitingPage } from "./pages/entry.js";
import { homePage, joinPage } from "./pages/games.js";
import { lobbyPage } from "./pages/lobby.js";
import { replayPage } from "./pages/replay.js";
import { standingsPage } from "./pages/standings.js";
import { tablePage } from "./pages/table.js";
import { idlePage, tvDoorPage, tvLobbyPage, tvTablePage, tvWaitingPage } from "./pages/tv.js";
import { banners } from "./panels/banners.js";
import { gatewayDialog } from "./panels/choice.js";
import { closeDialogs } from "./panels/dialogs.js";
import { askForCode, giveNameBack } from "./panels/forms.js";
import { offlineSign } from "./panels/offline.js";
import { isStorageBlocked, KEY_ITEM, newToken, STORAGE_WARNING, storeResume } from "./storage.js";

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
/** @type {{ key: string, page: Page, visit: Visit } | undefined} */
let current;
/** @type {Screen | undefined} */
let lastScreen;
let path = location.pathname;
let moves = 0; // to another address, or afresh to the same
let isWarned = false;

const connection = new Connection(() => ({ ...opening(), errand, is_replaced: isReplaced }), show);

/** Between two screens nothing is wrong: that is the second half of a double tap. @type {Send} */
function send(...intents) {
  const sent = connection.send(intents);
  if (!sent && !connection.online) showToast("That has to wait until the connection is back.", "bad");
  return sent;
}

const { showToast, alert } = alerts();
const [dialog, showBanners] = [gatewayDialog(send), banners(send)];
const showOffline = offlineSign();

/** A request for a seat may wait long for its answer, so it outlasts a reload. @param {Errand} [next] */
function setErrand(next) {
  errand = next;
  keepErrand(next?.wish === "sit" ? next : undefined);
}

/** @param {Errand} [next] */
function reopen(next) {
  setErrand(next);
  isReplaced = false;
  giveNameBack();
  connection.reopen();
}

/** For when the address has changed. @param {Errand} [next] */
function move(next) {
  moves++;
  path = location.pathname;
  lastScreen = undefined;
  reopen(next);
  showConnection();
}

/** @returns {Errand | undefined} */
function errandInLink() {
  return readLink() ? { wish: "play_here", token: newToken() } : undefined;
}

/** A page stays on show until the next has come, but is ignored once it is left. @returns {Visit} */
function newVisit() {
  const movesBefore = moves;
  const isLeft = () => moves !== movesBefore;
  /** @type {Visit["begin"]} */
  function begin(wanted) {
    const isUnderWay =
      errand && JSON.stringify({ ...wanted, token: errand.token }) === JSON.stringify(errand);
    if (!isUnderWay && !isLeft()) reopen({ ...wanted, token: newToken() });
  }
  return {
    send: (...intents) => !isLeft() && send(...intents),
    game: gameInPath(),
    begin,
    goOn: (changes) => isLeft() || reopen(errand && { ...errand, ...changes }),
    giveUp: () => isLeft() || reopen(),
  };
}

function showConnection() {
  const isCalledOff = lastScreen?.page === "notice" && lastScreen.notice.code === "called_off";
  showOffline(connection, lastScreen?.page !== "replay" && !isCalledOff);
}

function show() {
  const { screen, online } = connection;
  showConnection();
  if (!online || !(screen.page || screen.go)) return;
  saveNews(screen, lastScreen);
  lastScreen = screen;
  const ended = screen.errandDone ? errand : undefined;
  const refusal = ended && screen.toast?.style === "bad" ? screen.toast.text : "";
  if (ended) setErrand();
  if (screen.go) {
    if (refusal) showToast(refusal, "bad");
    if (ended?.wish === "retry" && !refusal) leaveReviewFor(screen.go);
    else replaceAddress(screen.go);
    return move(errand);
  }
  if (screen.seated && location.hash) replaceAddress(location.pathname);
  isReplaced = screen.page === "notice" && screen.notice.isReplaced;
  if (ended && (refusal || screen.page === "door")) giveNameBack(ended.name);

  const visit = showPage(screen);
  dialog(screen.dialog);
  showBanners(screen);
  alert(screen);
  if (refusal && ended?.wish === "redeem") {
    showToast("");
    askForCode(visit, ended.code, refusal);
  }
  if (screen.seated?.length && isStorageBlocked() && !isWarned) {
    isWarned = true;
    showToast(STORAGE_WARNING, "note");
  }
}

/** @param {Screen} screen */
function showPage(screen) {
  const key = `${screen.page} ${moves} ${screen.about?.game}`;
  if (current?.key === key) {
    current.page.show(screen);
    return current.visit;
  }
  current?.page.close?.();
  dialog(undefined);
  closeDialogs();
  document.documentElement.classList.toggle("television", isTelevision());
  const visit = newVisit();
  const page = (isTelevision() ? TV_PAGES : PAGES)[screen.page](visit);
  current = { key, page, visit };
  document.getElementById("page")?.replaceChildren(page.root);
  scrollTo(0, 0);
  page.show(screen);
  // Browsers heed `autofocus` only once.
  /** @type {HTMLElement | null} */ (page.root.querySelector("[autofocus]"))?.focus();
  return visit;
}

followLinks(
  () => {
    setErrand();
    storeResume(undefined);
  },
  () => {
    // An invitation may come while a name waits at the door.
    const isInvitation = location.pathname === path && location.hash.includes("=");
    move(errandInLink() ?? (isInvitation ? errand : keptErrand()));
  },
);
// If two new tabs each made a key, the one that was saved last counts for both.
addEventListener("storage", ({ key }) => key === KEY_ITEM && !isReplaced && reopen(errand));
move(errandInLink() ?? keptErrand());
