// Cards, and a mission that stays covered until it is held.

import { button, h } from "../dom.js";

/** @import { Card, Hand } from "schema" */

/** Empty if there is nothing to show. @param {Hand} hand */
export function cardsLabel({ cards, mission }) {
  return cards ? `Cards ${cards.length}` : mission ? "Mission" : "";
}

/** @param {Card} card @param {boolean} picked @param {() => void} toggle */
export function cardFace({ symbol, land, bonus }, picked, toggle) {
  const face = [h("b", "", symbol), h("span", "", land), h("small", "", bonus ? `yours: +${bonus}` : "")];
  return Object.assign(button(face, toggle, `face ${symbol}`), { ariaPressed: String(picked) });
}

/** @param {string} mission */
export function coveredMission(mission) {
  const COVER = "Hold to see your secret mission";
  const cover = h("button", { type: "button", className: "mission", ariaLive: "polite" }, COVER);
  const uncover = (/** @type {boolean} */ open) => {
    cover.textContent = open ? `Your mission: ${mission}` : COVER;
  };
  cover.onpointerdown = () => uncover(true);
  cover.onkeydown = ({ key }) => uncover(key === " " || key === "Enter");
  cover.onpointerup = cover.onpointerleave = cover.onpointercancel = cover.onblur = () => uncover(false);
  // A keyboard or a screen reader cannot hold, so there it stays open until the focus leaves.
  cover.onclick = ({ detail }) => uncover(detail === 0);
  cover.oncontextmenu = (event) => event.preventDefault();
  return cover;
}
