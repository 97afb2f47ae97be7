// The tab's history: follows the page's own links, and Back and Forward, without loading the page again.
//
// Back closes a dialog. To catch it, a page's first dialog doubles its entry in the history. The earlier of the
// pair is a stop, which Back and Forward pass through. It stays when the dialog closes, because going back
// takes time, and the link or the dialog that often comes next would race with that.

import { dismissTopDialog, onDialogOpened } from "./panels/dialogs.js";
import { newToken } from "./storage.js";

/** @import { Errand } from "schema" */

/** @typedef {{ errand?: Errand, pair?: string, isStop?: boolean }} Entry */

/** The address that Back would open, while that is known. @type {string | undefined} */
let behind;
/** The entry of the page on show. */
let here = readEntry();

/** @returns {Entry & { address: string }} */
function readEntry() {
  return { ...history.state, address: location.href };
}

/** @param {Partial<typeof here>} changes */
function rewrite(changes) {
  const { address, ...entry } = { ...here, ...changes };
  history.replaceState(entry, "", address);
  here = readEntry();
}

/** @param {string} address @param {Entry} [entry] */
function push(address, entry) {
  // At the start of the history, Back comes to rest on a stop. That now loses the other half of its pair.
  if (here.isStop && !entry) rewrite({ pair: undefined, isStop: false });
  history.pushState(entry, "", address);
  here = readEntry();
}

export const keptErrand = () => here.errand;

/** So that it outlasts a reload. @param {Errand} [errand] */
export function keepErrand(errand) {
  rewrite({ errand });
}

/** @param {string} address */
export function replaceAddress(address) {
  rewrite({ address, errand: undefined });
}

/** Moves on from the review, so that Back opens it again. @param {string} path */
export function leaveReviewFor(path) {
  replaceAddress("#review");
  behind = location.href;
  push(path);
}

function addStop() {
  if (here.pair && !here.isStop) return;
  rewrite({ pair: newToken(), isStop: true });
  push(here.address, { errand: here.errand, pair: here.pair });
}

/** After Back or Forward. Returns whether that has led to another page. */
function hasArrived() {
  const { pair, isStop } = readEntry();
  if (pair && pair === here.pair) {
    rewrite({ isStop }); // the page may have changed its address since the pair was made
    if (isStop) history.go(dismissTopDialog() ? 1 : -1);
    return false;
  }
  if (isStop) {
    history.forward();
    return false;
  }
  here = readEntry();
  return true;
}

/**
 * A link with `data-back` does not leave its page behind it in the history.
 * @param {() => void} onLeave Called while the address is still the old one. @param {() => void} onArrive
 */
export function followLinks(onLeave, onArrive) {
  onDialogOpened(addStop);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
    if (!(link instanceof HTMLAnchorElement) || link.origin !== location.origin) return;
    const isForNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || link.target;
    if (event.defaultPrevented || isForNewTab || link.hasAttribute("download")) return;
    event.preventDefault();
    onLeave();
    const [isBack, isBehind] = ["back" in link.dataset, link.href === behind];
    behind = undefined;
    if (isBack && isBehind) return history.go(here.pair && !here.isStop ? -2 : -1);
    if (isBack) replaceAddress(link.href);
    else if (link.href !== location.href) push(link.href);
    onArrive();
  });
  // Also when only the part after the # has changed.
  addEventListener("popstate", () => {
    if (!hasArrived()) return;
    behind = undefined;
    onArrive();
  });
}
