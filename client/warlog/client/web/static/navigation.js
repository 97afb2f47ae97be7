// Follows the page's own links, and Back and Forward, without loading the page again.

/** @param {() => void} onLeave Called while the address is still the old one. @param {() => void} onArrive */
export function followLinks(onLeave, onArrive) {
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
    if (!(link instanceof HTMLAnchorElement) || link.origin !== location.origin) return;
    const isForNewTab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || link.target;
    if (event.defaultPrevented || isForNewTab || link.hasAttribute("download")) return;
    event.preventDefault();
    onLeave();
    if (link.href !== location.href) history.pushState(null, "", link.href);
    onArrive();
  });
  addEventListener("popstate", onArrive); // also when only the part after the # has changed
}
