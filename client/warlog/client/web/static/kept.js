// What this browser remembers: a name, the password, and its claims to seats.

/** @import { Claim } from "schema" */

/**
 * @typedef {object} Kept
 * @property {string} name
 * @property {string} password
 * @property {boolean} muted
 * @property {Record<string, Claim>} claims By game; under "" while the game is not known yet.
 */

/** @type {Kept} */
let inMemory = { name: "", password: "", muted: false, claims: {} };

/** Read afresh each time, since another tab may have changed it. @returns {Kept} */
export function kept() {
  try {
    return { ...inMemory, ...JSON.parse(localStorage.getItem("warlog") ?? "{}") };
  } catch {
    return inMemory;
  }
}

/** @param {Partial<Kept>} changes */
export function keep(changes) {
  inMemory = { ...kept(), ...changes };
  try {
    localStorage.setItem("warlog", JSON.stringify(inMemory));
  } catch {
    // With storage blocked, the seat still lasts for as long as the tab.
  }
}

/** @param {string} game @param {Claim | undefined} claim */
export function keepClaim(game, claim) {
  const { [game]: _, ...others } = kept().claims;
  keep({ claims: claim ? { ...others, [game]: claim } : others });
}

export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string[]} names @param {Claim["host"]} host @returns {Claim} */
export function newClaim(names, host) {
  return { tokens: names.map(newToken), names, nonce: newToken(), host };
}
