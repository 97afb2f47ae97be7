// Shows whichever page the gateway says, and keeps this browser's claims in step with it.

import { alerts } from "./alerts.js";
import { Connection } from "./connection.js";
import { h } from "./dom.js";
import { keep, keepClaim, kept, newToken } from "./kept.js";
import { homePage, joinPage, noticePage, passwordPage, waitingPage } from "./pages/door.js";
import { lobbyPage } from "./pages/lobby.js";
import { replayPage } from "./pages/replay.js";
import { standingsPage } from "./pages/standings.js";
import { tablePage } from "./pages/table.js";
import { idlePage, tvLobbyPage, tvTablePage } from "./pages/tv.js";
import { askedDialog } from "./panels/dialogs.js";

/** @import { OpenRequest, PageName, Redirect } from "schema" */
/** @import { Page, Send } from "./screen.js" */
/** @typedef {Pick<OpenRequest, "code" | "create" | "retry">} Errand What to do with the claim that has no game yet. */
/** @typedef {{ send: Send, game: string, reopen(errand?: Errand): void }} Visit */

/** @type {Record<PageName, (visit: Visit) => Page>} */
const PAGES = {
  home: homePage,
  join: joinPage,
  password: passwordPage,
  notice: noticePage,
  waiting: waitingPage,
  idle: idlePage,
  lobby: lobbyPage,
  table: tablePage,
  replay: replayPage,
  standings: standingsPage,
};
/** @type {typeof PAGES} */
const TV_PAGES = { ...PAGES, lobby: tvLobbyPage, table: tvTablePage };

const gameInPath = () => location.pathname.split("/")[2]?.toLowerCase() ?? "";
const isTelevision = () => location.pathname.startsWith("/tv");

/** @type {Errand | undefined} */
let errand;
/** @type {{ key: string, page: Page } | undefined} */
let current;

const connection = new Connection(() => {
  const { name, password, claims } = kept();
  const claim = claims[errand ? "" : gameInPath()];
  const stay = location.hash === "#all";
  return { path: location.pathname, origin: location.origin, name, password, claim, stay, ...errand };
}, show);

/** @type {Send} */
function send(...intents) {
  const went = connection.send(intents);
  if (!went) tell("That has to wait until the connection is back.", "bad");
  return went;
}

const { tell, alert } = alerts();
const dialog = askedDialog(send);
const offline = h(
  "p",
  { className: "offline", role: "alert", hidden: true },
  "Reconnecting… Your seat is kept.",
);
document.body.append(offline);

/** @param {Errand} [next] */
function reopen(next) {
  errand = next;
  connection.restart();
}

/** A link carries its secrets after the #, which no request holds. They do not stay in the address bar. */
function readLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [password, host, tokens] = [given.get("password"), given.get("host"), given.getAll("seat")];
  if (password) keep({ password });
  if (tokens.length > 0) keepClaim(gameInPath(), { tokens, host: host ?? undefined });
  if (password || tokens.length > 0) history.replaceState(null, "", location.pathname);
}

/** @param {Redirect} go @param {string[]} names */
function goOn({ path, claim }, names) {
  const [from, to, { claims }] = [errand ? "" : gameInPath(), path.split("/")[2], kept()];
  if (claim === "move") keepClaim(to, { ...claims[to], ...claims[from] });
  if (claim === "renew" && !claims[to]) keepClaim(to, { ...claims[from], names, nonce: newToken() });
  if (claim === "move") keepClaim(from, undefined);
  if (claim === "drop") giveUp(from);
  history.replaceState(null, "", path);
  reopen();
}

/** A host who has lost a seat is still the host. @param {string} game */
function giveUp(game) {
  const host = kept().claims[game]?.host;
  keepClaim(game, host ? { tokens: [], host } : undefined);
}

function show() {
  const { screen, online } = connection;
  offline.hidden = online || screen.page === "replay";
  if (!online || !(screen.page || screen.go)) return;
  if (screen.go) return goOn(screen.go, screen.seated ?? []);
  const game = gameInPath();
  const claim = kept().claims[game];
  if (screen.seated?.length === 1 && !kept().name) keep({ name: screen.seated[0] }); // a seat code asks for none
  if (screen.seated && claim?.nonce) keepClaim(game, { tokens: claim.tokens, host: claim.host });
  if (screen.page === "notice" && screen.notice.seatGone && !errand) giveUp(game);
  // Or two windows would take one seat from each other for ever.
  if (screen.page === "notice" && screen.notice.code === "replaced") connection.stop();

  const key = `${screen.page} ${location.pathname} ${screen.about?.game}`;
  if (current?.key !== key) {
    current?.page.close?.();
    current = { key, page: (isTelevision() ? TV_PAGES : PAGES)[screen.page]({ send, game, reopen }) };
    document.getElementById("page")?.replaceChildren(current.page.root);
  }
  current.page.show(screen);
  dialog(screen.dialog);
  alert(screen);
}

addEventListener("hashchange", () => {
  readLink();
  reopen();
});
readLink();
reopen();
