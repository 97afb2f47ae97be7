// Says so if the browser is too old, or if the scripts did not start.
// biome-ignore-all lint: browsers of any age must run this, so it keeps to ES5

(function () {
  var TOO_OLD = "This browser is too old for warlog, which needs iOS 15, Chrome 86, Firefox 90 or newer.";
  var NOT_LOADED = "This page did not load completely. Reload it.";

  // Each of these came with the oldest supported release of its engine.
  var isNewEnough =
    "replaceChildren" in Element.prototype && // Chromium 86
    "BigInt64Array" in window && // iOS 15
    (!("MozAppearance" in document.documentElement.style) || "at" in []); // Firefox 90

  /** The first page that is shown takes this line away. @param {string} text */
  function say(text) {
    var line = document.getElementById("status");
    if (line) line.textContent = text;
  }

  /** @param {ErrorEvent} event */
  function explain(event) {
    if (event.error instanceof SyntaxError) say(TOO_OLD);
    else if (event.error || event.target instanceof HTMLScriptElement) say(NOT_LOADED);
  }

  if (isNewEnough) addEventListener("error", explain, true);
  else say(TOO_OLD);
})();
