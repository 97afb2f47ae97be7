// Cards, and the mission, which shows only when it is asked for.

import { assign, button, h, panel } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { lineElement } from "./feed.js";

/** @import { Card, Hand } from "schema" */
/** @import { Screen } from "../screen.js" */
/** @import { Locate } from "./feed.js" */

/** @param {Card} card @param {boolean} picked @param {() => void} toggle */
export function cardFace({ symbol, land, bonus }, picked, toggle) {
  const face = [h("b", "", symbol), h("span", "", land), h("small", "", bonus ? `yours: +${bonus}` : "")];
  return assign(button(face, toggle, `face ${symbol}`), { ariaPressed: String(picked) });
}

/** @param {Locate} locate */
export function missionButton(locate) {
  const content = h("div", "stack mission");
  let close = () => {};
  /** @type {Hand} */
  let hand;
  const draw = panel(content, (/** @type {Hand} */ { mission, progress }) => [
    h("p", "headline", `To win, ${mission}.`),
    ...progress.map((line) =>
      lineElement(line, (places) => {
        close();
        locate(places);
      }),
    ),
  ]);
  const root = button("Mission", () => {
    draw(hand);
    close = openDialog("Your secret mission", () => content);
  });
  return {
    root,
    /** @param {Screen} screen */
    show(screen) {
      hand = screen.hand;
      root.hidden = !hand.mission;
      if (!content.isConnected) return;
      if (hand.mission) draw(hand);
      else close(); // the phone is about to be passed on
    },
  };
}
