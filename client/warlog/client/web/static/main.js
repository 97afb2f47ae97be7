// Shows the page that the gateway names, and updates this browser's claims to seats.

import { alerts } from "./alerts.js";
import { Connection } from "./connection.js";
import { h } from "./dom.js";
import { homePage, joinPage, noticePage, passwordPage, waitingPage } from "./pages/entry.js";
import { lobbyPage } from "./pages/lobby.js";
import { replayPage } from "./pages/replay.js";
import { standingsPage } from "./pages/standings.js";
import { tablePage } from "./pages/table.js";
import { idlePage, tvLobbyPage, tvTablePage } from "./pages/tv.js";
import { gatewayDialog } from "./panels/dialogs.js";
import { newToken, store, storeClaim, stored } from "./storage.js";

/** @import { OpenRequest, PageName, Redirect } from "schema" */
/** @import { Page, Send } from "./screen.js" */
/** @typedef {Pick<OpenRequest, "code" | "create" | "retry">} ClaimUse What a claim with no game yet is for. */
/** @typedef {{ send: Send, game: string, reopen(errand?: ClaimUse): void }} Visit */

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

/** @type {ClaimUse | undefined} */
let claimUse;
/** @type {{ key: string, page: Page } | undefined} */
let current;

const connection = new Connection(() => {
  const { name, password, claims } = stored();
  const claim = claims[claimUse ? "" : gameInPath()];
  const stay = location.hash === "#all";
  return { path: location.pathname, origin: location.origin, name, password, claim, stay, ...claimUse };
}, show);

/** @type {Send} */
function send(...intents) {
  const sent = connection.send(intents);
  if (!sent) showToast("That has to wait until the connection is back.", "bad");
  return sent;
}

const { showToast, alert } = alerts();
const dialog = gatewayDialog(send);
const offline = h(
  "p",
  { className: "offline", role: "alert", hidden: true },
  "Reconnecting… Your seat is kept.",
);
document.body.append(offline);

/** @param {ClaimUse} [next] */
function reopen(next) {
  claimUse = next;
  connection.restart();
}

/** Stores the secrets that a link has after its #, and removes them from the address bar. */
function readLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [password, host, tokens] = [given.get("password"), given.get("host"), given.getAll("seat")];
  if (password) store({ password });
  if (tokens.length > 0) storeClaim(gameInPath(), { tokens, host: host ?? undefined });
  if (password || tokens.length > 0) history.replaceState(null, "", location.pathname);
}

/** @param {Redirect} go @param {string[]} names */
function redirect({ path, claim }, names) {
  const [from, to, { claims }] = [claimUse ? "" : gameInPath(), path.split("/")[2], stored()];
  if (claim === "move") storeClaim(to, { ...claims[to], ...claims[from] });
  if (claim === "renew" && !claims[to]) storeClaim(to, { ...claims[from], names, nonce: newToken() });
  if (claim === "move") storeClaim(from, undefined);
  if (claim === "drop") dropSeatClaim(from);
  history.replaceState(null, "", path);
  reopen();
}

/** A host who has lost a seat is still the host. @param {string} game */
function dropSeatClaim(game) {
  const host = stored().claims[game]?.host;
  storeClaim(game, host ? { tokens: [], host } : undefined);
}

function show() {
  const { screen, online } = connection;
  offline.hidden = online || screen.page === "replay";
  if (!online || !(screen.page || screen.go)) return;
  if (screen.go) return redirect(screen.go, screen.seated ?? []);
  const game = gameInPath();
  const claim = stored().claims[game];
  if (screen.seated?.length === 1 && !stored().name) store({ name: screen.seated[0] }); // after a seat code
  if (screen.seated && claim?.nonce) storeClaim(game, { tokens: claim.tokens, host: claim.host });
  if (screen.page === "notice" && screen.notice.seatGone && !claimUse) dropSeatClaim(game);
  // Otherwise two windows would keep taking the seat from each other.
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
