// What a page says about itself in each opening, and what it saves from links and from the gateway.

import { replaceAddress } from "./navigation.js";
import {
  deviceKey,
  isToken,
  newToken,
  store,
  storeClaim,
  stored,
  storedResume,
  storeResume,
} from "./storage.js";

/** @import { OpenRequest } from "schema" */
/** @import { Screen } from "./screen.js" */

const MAX_TOKENS = 100; // the server's limits
const MAX_PASSWORD = 200;
const MAX_SEATS = 8;

export const gameInPath = () => location.pathname.split("/")[2]?.toLowerCase() ?? "";

/**
 * Stores the secrets that a link has after its #, and removes them from the address bar.
 * Returns whether it is the link by which a terminal hands its seats to this browser.
 */
export function readLink() {
  if (!location.hash.includes("=")) return false;
  const given = new URLSearchParams(location.hash.slice(1));
  const [invitation, ownerKey, host] = ["key", "owner", "host"].map((name) => given.get(name));
  const [password, tokens] = [given.get("password"), given.getAll("seat").filter(isToken)];
  if (invitation) store({ invitation: invitation.slice(0, 64) });
  if (password) store({ password: password.slice(0, MAX_PASSWORD) });
  if (isToken(ownerKey)) store({ ownerKey });
  if (tokens.length > 0 || isToken(host)) {
    storeClaim(gameInPath(), { tokens: tokens.slice(0, MAX_SEATS), host: isToken(host) ? host : null });
  }
  replaceAddress(location.pathname);
  return isToken(ownerKey);
}

/** @returns {OpenRequest} */
export function opening() {
  const { name, password, invitation, ownerKey, claims } = stored();
  const tokens = Object.values(claims).flatMap(({ tokens = [], host }) =>
    host ? [...tokens, host] : tokens,
  );
  return {
    path: location.pathname,
    origin: location.origin,
    key: deviceKey(),
    name,
    password,
    invitation,
    owner_key: ownerKey,
    tokens: [...new Set(tokens)].slice(-MAX_TOKENS),
    claim: claims[gameInPath()],
    nonce: newToken(),
    stay: ["#all", "#add"].includes(location.hash),
    resume: storedResume(),
  };
}

/** @param {Screen} screen @param {Screen | undefined} before */
export function saveNews({ ownName, claim, redeemed, resume }, before) {
  if (!before || resume !== before.resume) storeResume(resume);
  if (typeof ownName === "string" && ownName !== before?.ownName) store({ name: ownName });
  if (claim && claim !== before?.claim) storeClaim(claim.game, claim);
  if (redeemed && redeemed !== before?.redeemed) {
    const [game, token] = redeemed;
    const { tokens = [], host } = stored().claims[game] ?? {};
    storeClaim(game, { tokens: [...new Set([...tokens, token])].slice(-MAX_SEATS), host });
  }
}
