// What this browser stores: its key, its person's name, its ways in, and tokens for some games.

/** @import { Claim, Marked, Resume } from "schema" */

/**
 * @typedef {object} Stored
 * @property {string} name
 * @property {string} password
 * @property {string} invitation
 * @property {string} ownerKey
 * @property {boolean} muted
 * @property {Record<string, Claim>} claims By game.
 */

// The key is an item of its own, so that a tab which saves something else cannot put an older key back.
export const KEY_ITEM = "warlog-device";
const HOSTED_GAMES = 20;

/** With storage blocked, what was saved still lasts for as long as the page. @type {Map<string, string>} */
const inMemory = new Map();

/** Read afresh each time, since another tab may have changed it. @param {string} item */
function read(item) {
  try {
    return inMemory.get(item) ?? localStorage.getItem(item);
  } catch {
    return null;
  }
}

/** @param {string} item @param {string} text */
function write(item, text) {
  try {
    localStorage.setItem(item, text);
    inMemory.delete(item);
  } catch {
    inMemory.set(item, text);
  }
}

/** @returns {Stored} */
export function stored() {
  const empty = { name: "", password: "", invitation: "", ownerKey: "", muted: false, claims: {} };
  try {
    return { ...empty, ...JSON.parse(read("warlog") ?? "{}") };
  } catch {
    return empty;
  }
}

/** @param {Partial<Stored>} changes */
export function store(changes) {
  write("warlog", JSON.stringify({ ...stored(), ...changes }));
}

/** @param {string} game @param {Claim} claim */
export function storeClaim(game, { tokens = [], host }) {
  const { [game]: _, ...others } = stored().claims;
  store({ claims: tokens.length > 0 || host ? { ...others, [game]: { tokens, host } } : others });
}

/** The latest, each with its host's token. @returns {[string, string][]} */
export function hostedGames() {
  const claims = Object.entries(stored().claims).slice(-HOSTED_GAMES);
  return claims.flatMap(([game, { host }]) => (host ? [/** @type {[string, string]} */ ([game, host])] : []));
}

export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string | null} text @returns {text is string} */
export function isToken(text) {
  return /^[!-~]{16,128}$/.test(text ?? "");
}

/** No link can set it: whoever knew it would be this device. */
export function deviceKey() {
  const saved = read(KEY_ITEM);
  if (isToken(saved)) return saved;
  const key = newToken();
  write(KEY_ITEM, key);
  return key;
}

export const STORAGE_WARNING =
  "This browser does not let the page save anything, so a reload will forget your seat. " +
  "Allow cookies and site data to keep it.";

export const isStorageBlocked = () => inMemory.has(KEY_ITEM);

/** @param {string} item */
function readInTab(item) {
  try {
    return JSON.parse(sessionStorage.getItem(item) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} item @param {unknown} value */
function writeInTab(item, value) {
  try {
    if (value) sessionStorage.setItem(item, JSON.stringify(value));
    else sessionStorage.removeItem(item);
  } catch {
    // The game can be played without it.
  }
}

const resumeItem = () => `warlog-resume ${location.pathname}`;

/** What was chosen at this path in this tab, before a reload. @returns {Resume | undefined} */
export const storedResume = () => readInTab(resumeItem());

/** @param {unknown} resume */
export const storeResume = (resume) => writeInTab(resumeItem(), resume);

/** What a second try from that record was started for. @param {string} game @param {number} seq @returns {Marked | undefined} */
export const storedLesson = (game, seq) => readInTab(`warlog-lesson ${game} ${seq}`);

/** @param {string} game @param {number} seq @param {Marked | undefined} lesson */
export const storeLesson = (game, seq, lesson) => writeInTab(`warlog-lesson ${game} ${seq}`, lesson);
