// Follows the page's own links, and Back and Forward, without loading the page again.

/** The address that Back would open, while that is known. @type {string | undefined} */
let behind;

/** Moves on from the review, so that Back opens it again. @param {string} path */
export function leaveReviewFor(path) {
  history.replaceState(null, "", "#review");
  behind = location.href;
  history.pushState(null, "", path);
}

/**
 * A link with `data-back` does not leave its page behind it in the history.
 * @param {() => void} onLeave Called while the address is still the old one. @param {() => void} onArrive
 */
export function followLinks(onLeave, onArrive) {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
    if (!(link instanceof HTMLAnchorElement) || link.origin !== location.origin) return;
    const isForNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || link.target;
    if (event.defaultPrevented || isForNewTab || link.hasAttribute("download")) return;
    event.preventDefault();
    onLeave();
    const [isBack, isBehind] = ["back" in link.dataset, link.href === behind];
    behind = undefined;
    if (isBack && isBehind) return history.back();
    if (isBack) history.replaceState(null, "", link.href);
    else if (link.href !== location.href) history.pushState(null, "", link.href);
    onArrive();
  });
  // Also when only the part after the # has changed.
  addEventListener("popstate", () => {
    behind = undefined;
    onArrive();
  });
}
