// The screen is everything that a page shows. Python computes it, and `web/schema` declares its keys.

/** @import { Changes, Intent, OptionalKeys, PageKeys } from "schema" */

/** @typedef {Required<PageKeys> & OptionalKeys} Screen */
/** @typedef {(...intents: Intent[]) => boolean} Send Returns whether they were sent. */
/** @typedef {{ root: HTMLElement, show(screen: Screen): void, close?(): void }} Page */

/**
 * The screen after these changes. An unchanged key keeps the same object.
 * @param {Screen} screen @param {Changes} changes @returns {Screen}
 */
export function applyChanges(screen, { set = {}, patch = {} }) {
  /** @type {Record<string, any>} */
  const next = { ...screen, ...set };
  for (const [key, items] of Object.entries(patch)) {
    next[key] = Array.isArray(next[key])
      ? Object.assign([...next[key]], items)
      : Object.fromEntries(Object.entries({ ...next[key], ...items }).filter(([, item]) => item));
  }
  return /** @type {Screen} */ (next);
}
