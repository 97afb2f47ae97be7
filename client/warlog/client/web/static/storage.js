// What this browser stores: a name, the password, and its claims to seats.

/** @import { Claim } from "schema" */

/**
 * @typedef {object} Stored
 * @property {string} name
 * @property {string} password
 * @property {boolean} muted
 * @property {Record<string, Claim>} claims By game; under "" while the game is not known yet.
 */

/** @type {Stored} */
let inMemory = { name: "", password: "", muted: false, claims: {} };

/** Read afresh each time, since another tab may have changed it. @returns {Stored} */
export function stored() {
  try {
    return { ...inMemory, ...JSON.parse(localStorage.getItem("warlog") ?? "{}") };
  } catch {
    return inMemory;
  }
}

/** @param {Partial<Stored>} changes */
export function store(changes) {
  inMemory = { ...stored(), ...changes };
  try {
    localStorage.setItem("warlog", JSON.stringify(inMemory));
  } catch {
    // With storage blocked, the seat still lasts for as long as the tab.
  }
}

/** @param {string} game @param {Claim | undefined} claim */
export function storeClaim(game, claim) {
  const { [game]: _, ...others } = stored().claims;
  store({ claims: claim ? { ...others, [game]: claim } : others });
}

export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string[]} names @param {Claim["host"]} host @returns {Claim} */
export function newClaim(names, host) {
  return { tokens: names.map(newToken), names, nonce: newToken(), host };
}
