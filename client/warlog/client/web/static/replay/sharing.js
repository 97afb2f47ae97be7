// Saving a finished game, as a page or as its log.

import { button, h } from "../dom.js";
import { openDialog } from "../panels/dialogs.js";

/** @import { PrivateTalk } from "schema" */
/** @typedef {(ending: "html" | "warlog", withTalk: boolean) => Promise<void>} Save */

const HELD_BACK =
  "Chrome may say that the file cannot be downloaded securely, because this address starts with http. " +
  "Choose Keep. On a computer, that is under the downloads arrow beside the address.";

/** @param {Save} save @param {PrivateTalk} [talk] */
export function openSharing(save, talk) {
  const withTalk = h("input", { type: "checkbox" });

  /** @param {string} label @param {"html" | "warlog"} extension */
  function saveButton(label, extension, className = "") {
    const offer = button(label, () => fetchFile(), className);
    async function fetchFile() {
      Object.assign(offer, { disabled: true, textContent: "Making it…" });
      await save(extension, withTalk.checked);
      Object.assign(offer, { disabled: false, textContent: label });
    }
    return offer;
  }

  const log =
    talk === "withheld"
      ? [h("p", "note", "The log holds private talk, so only those who were there can save it.")]
      : [
          saveButton("Save the .warlog", "warlog"),
          h("p", "quiet", "The whole log, which warlog can audit, replay and fork on any computer."),
          talk === "shown" && h("p", "note", "It holds the whispers and team chat."),
        ];
  openDialog("Keep this game", () => [
    saveButton("Save it as one page", "html", "main"),
    h("p", "quiet", "This very viewer, for the group chat. It works offline."),
    talk === "shown" && h("label", "tick", withTalk, "Put the whispers and team chat in the page"),
    ...log,
    !isSecureContext && h("p", "note", HELD_BACK),
  ]);
}
