// Elements are only ever built here, from text. Nothing is parsed as markup.

import { COLOURS, mark } from "./board/palette.js";

/** @import { Button, RichText } from "schema" */
/** @import { Send } from "./screen.js" */
/** @typedef {Node | string | number | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties A string is the class name.
 * @param {...(Child | Child[])} children
 */
export function h(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  if (typeof properties === "string") element.className = properties;
  else assign(element, properties);
  fill(element, ...children);
  return element;
}

/**
 * Like `Object.assign`, but `role` and `ariaLabel` and its kin become attributes, which older browsers need.
 * @template {HTMLElement} Changed @param {Changed} element @param {Partial<Changed>} properties
 */
export function assign(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    const attribute = name.replace(/^aria/, "aria-").toLowerCase();
    if (!/^(aria|role$)/.test(name)) Object.assign(element, { [name]: value });
    else if (value === null) element.removeAttribute(attribute);
    else element.setAttribute(attribute, value);
  }
  return element;
}

/** @param {Element} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  const shown = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
}

/** Sets its CSS variable `--side`. @template {HTMLElement} Painted @param {Painted} element @param {number} colour */
export function withColour(element, colour) {
  element.style.setProperty("--side", COLOURS[colour]);
  return element;
}

/** @param {string} name @param {number} colour */
export function nameLabel(name, colour) {
  return withColour(h("span", "who", mark(colour), h("bdi", "", name)), colour);
}

/** @param {RichText} words */
export function richText(words) {
  return words.map((piece) => {
    if (typeof piece === "string") return piece;
    return piece.colour === undefined
      ? h("span", piece.style, piece.text)
      : nameLabel(piece.text, piece.colour);
  });
}

/** @param {Child | Child[]} label @param {() => void} onclick */
export function button(label, onclick, className = "") {
  return h("button", { type: "button", className, onclick }, label);
}

/** @param {Button} offered @param {Send} send */
export function intentButton({ label, intents }, send, className = "") {
  const element = button(label, () => send(...intents), className);
  element.dataset.intent = intents[0].join();
  return element;
}

/** For a button that appears unasked, so that a tap meant for something else misses it. @param {HTMLButtonElement} element */
export function afterAMoment(element) {
  element.disabled = true;
  setTimeout(() => {
    element.disabled = false;
  }, 500);
  return element;
}

/** In full, since "/#all" would be taken for a link within the page. @param {string} label @param {string} href */
export function link(label, href, className = "") {
  return h("a", { href: location.origin + href, className: `button ${className}` }, label);
}

/**
 * Redraws an element only when its data changes, so that no button is replaced in the middle of a tap.
 * @template {unknown[]} Shown
 * @param {HTMLElement} element @param {(...shown: Shown) => Child | (Child | Child[])[]} draw
 * @returns {(...shown: Shown) => void}
 */
export function panel(element, draw) {
  /** @type {string | undefined} */
  let drawn;
  return (...shown) => {
    const now = JSON.stringify(shown);
    if (now === drawn) return;
    drawn = now;
    const focused = [...element.querySelectorAll("button, select")].findIndex((each) =>
      each.matches(":focus"),
    );
    fill(element, ...[draw(...shown)].flat());
    // Restore the focus, for keyboards and screen readers.
    const controls = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("button, select"));
    controls[Math.min(focused, controls.length - 1)]?.focus({ preventScroll: true });
  };
}
