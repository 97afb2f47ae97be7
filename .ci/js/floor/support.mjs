// What MDN's compatibility data says about the oldest browsers that the pages support.

import { createRequire } from "node:module";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

const FLOOR = { safari_ios: 15, chrome: 86, chrome_android: 86, firefox: 90 };

// A browser that lacks one of these only misses a nicety.
const HARMLESS = [
  "api.Navigator.vibrate", // called with ?.
  "api.CloseWatcher", // used only where it exists
  "api.HTMLElement.autocapitalize", // hints for an on-screen keyboard
  "api.HTMLElement.enterKeyHint",
  "api.HTMLElement.autofocus",
  "api.HTMLElement.focus.options_preventScroll_parameter",
  "api.SVGElement.focus.options_preventScroll_parameter",
  "api.Element.wheel_event", // an iPhone has no mouse
  "api.Element.contextmenu_event",
  "css.selectors.-webkit-slider-thumb", // each engine has its own name for it
  "css.selectors.-moz-range-thumb",
  "css.properties.place-self", // the data's dates are for flex boxes, and this is used in grids
  "css.properties.overflow-anchor",
  "css.properties.accent-color",
  "css.properties.color-scheme",
  "css.properties.cursor", // phones have none
  "css.properties.forced-color-adjust", // a browser without it forces no colours
  "css.at-rules.media.forced-colors",
  "css.properties.overscroll-behavior",
  "css.properties.scrollbar-width",
  "css.properties.text-size-adjust",
  "css.properties.-webkit-tap-highlight-color",
  "css.properties.-webkit-touch-callout",
  "css.selectors.focus-visible", // the browser draws its own ring
];

/** The data at a path such as "api.Element.ariaLabel", if there is any. */
export const feature = (path) =>
  path
    .split(".")
    .reduce((parent, key) => (parent && Object.hasOwn(parent, key) ? parent[key] : undefined), data);

/** The browsers at the floor that lack it. `prefixes` are those with which it is also written. */
export function lacking(path, prefixes = []) {
  const support = feature(path)?.__compat?.support;
  if (!support) return [];
  const version = (text) => Number.parseFloat(String(text).replace("≤", ""));
  const has = ([browser, oldest]) =>
    [support[browser]]
      .flat()
      .some(
        (each) =>
          version(each.version_added) <= oldest &&
          !(version(each.version_removed) <= oldest) &&
          !each.flags &&
          !each.alternative_name &&
          (!each.prefix || prefixes.includes(each.prefix)),
      );
  return Object.entries(FLOOR)
    .filter((browser) => !has(browser))
    .map((browser) => browser.join(" "));
}

export const isHarmless = (path) => HARMLESS.some((each) => `${path}.`.startsWith(`${each}.`));
