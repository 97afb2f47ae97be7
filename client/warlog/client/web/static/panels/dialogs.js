// Dialogs: the page's own, and the gateway's questions.

import { button, h, intentButton, panel, richText } from "../dom.js";
import { noteDialogOpened } from "../taps.js";
import { cardFace, coveredMission } from "./hand.js";

/** @import { Dialog } from "schema" */
/** @import { Child } from "../dom.js" */
/** @import { Screen, Send } from "../screen.js" */

/**
 * Returns a function that closes it. `dismissed` is called if the viewer closes it.
 * @param {string} title @param {(close: () => void) => Child | Child[]} content
 */
export function openDialog(title, content, dismissed = () => {}) {
  const close = () => {
    dialog.close();
    dialog.remove();
  };
  const dismiss = () => {
    close();
    dismissed();
  };
  const cross = Object.assign(button("✕", dismiss, "plain"), { ariaLabel: "Close" });
  const body = h("div", "stack", h("header", "", h("h2", "", title), cross), content(close));
  const dialog = h("dialog", { ariaLabel: title, oncancel: dismiss }, body);
  dialog.addEventListener("click", ({ target }) => target === dialog && dismiss());
  document.body.append(dialog);
  dialog.showModal();
  noteDialogOpened();
  return close;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.close();
    dialog.remove();
  }
}

/** @param {() => [string, string][]} rules */
export function rulesButton(rules, className = "") {
  const paragraphs = () => rules().map(([title, text]) => h("p", "", h("b", "note", `${title} `), text));
  return button("Rules", () => openDialog("The rules of this game", paragraphs), className);
}

/** Shows the gateway's question, whenever there is one. @param {Send} send */
export function gatewayDialog(send) {
  const content = h("div", "stack");
  /** @type {{ dialog: Dialog, close: () => void } | undefined} */
  let open;
  const draw = panel(content, (/** @type {Dialog} */ { number, lines, choices, buttons, hand, picked }) => {
    const answer = (/** @type {number} */ index) => () => send(["Answer", number, index]);
    const faces = hand?.cards?.map((card, index) => cardFace(card, picked?.[index] ?? false, answer(index)));
    return [
      faces && h("div", "faces", faces),
      lines.map((line) => h("p", "told", richText(line))),
      (buttons ?? []).map((each) => intentButton(each, send, "main")),
      hand?.mission && coveredMission(hand.mission),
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
    draw(dialog);
    const dismissed = () => send(["Answer", dialog.number, null]);
    open ??= { dialog, close: openDialog(dialog.title, () => content, dismissed) };
  };
}
