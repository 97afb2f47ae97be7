// The dialog in which the gateway asks for a choice: a menu, a confirmation, or cards to trade.

import { button, h, intentButton, panel, richText } from "../dom.js";
import { closeDialogs, openDialog } from "./dialogs.js";
import { cardFace } from "./hand.js";

/** @import { Dialog } from "schema" */
/** @import { Screen, Send } from "../screen.js" */

const MOST_LARGE_CARDS = 9; // an heir may hold twenty, and Trade must stay in sight

/** Shows the gateway's question, whenever there is one. @param {Send} send */
export function gatewayDialog(send) {
  const content = h("div", "stack");
  /** @type {{ dialog: Dialog, close: () => void } | undefined} */
  let open;
  const draw = panel(content, (/** @type {Dialog} */ { number, lines, choices, buttons, hand, picked }) => {
    const answer = (/** @type {number} */ index) => () => send(["Answer", number, index]);
    const faces = hand?.cards?.map((card, index) => cardFace(card, picked?.[index] ?? false, answer(index)));
    return [
      faces && h("div", faces.length > MOST_LARGE_CARDS ? "faces many" : "faces", faces),
      lines.map((line) => h("p", "told", richText(line))),
      (buttons ?? []).map((each) => intentButton(each, send, "main")),
      (choices ?? []).map((label, index) => button(richText(label), answer(index))),
    ];
  });

  return (/** @type {Screen["dialog"]} */ dialog) => {
    if (open && (open.dialog.number !== dialog?.number || open.dialog.title !== dialog.title)) {
      open.close();
      open = undefined;
    }
    document.body.classList.toggle("covered", Boolean(dialog?.covers));
    if (!dialog) return;
    if (dialog.covers && !open) closeDialogs(); // they would show the next player's secrets
    draw(dialog);
    const dismissed = () => send(["Answer", dialog.number, null]);
    open ??= { dialog, close: openDialog(dialog.title, () => content, dismissed) };
  };
}
