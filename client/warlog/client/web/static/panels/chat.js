// Talk at the table. What is half typed outlives every change of page.

import { button, h } from "../dom.js";
import { asking } from "./dialogs.js";
import { linesPanel } from "./feed.js";

/** @import { Lines, Send } from "../screen.js" */

let draft = "";

/** @param {Send} send */
export function chatPanel(send) {
  const lines = linesPanel();
  const input = h("input", { type: "text", value: draft, maxLength: 300, autocomplete: "off" });
  Object.assign(input, { ariaLabel: "Message", placeholder: "Say something", enterKeyHint: "send" });
  input.oninput = () => {
    draft = input.value;
  };
  const form = h("form", "row", input, h("button", "", "Send"));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (draft.trim() && send(["Say", draft])) input.value = draft = "";
  };
  return { root: h("div", "chat", lines.root, form), input, show: lines.show };
}

/** It counts what has not been read, and opens the chat. @param {Send} send */
export function chatButton(send) {
  const chat = chatPanel(send);
  const unread = h("span", "unread");
  /** @type {string[]} */
  let keys = [];
  /** @type {string | undefined} */
  let readUpTo;

  function count() {
    if (readUpTo === undefined || chat.root.isConnected) readUpTo = keys.at(-1) ?? "";
    unread.textContent = String(keys.filter((key) => key > (readUpTo ?? "")).length || "");
  }

  function open() {
    asking("Chat", () => chat.root);
    chat.input.focus();
    count();
  }

  const root = button(["Chat", unread], open);
  root.dataset.intent = "Do,CHAT";
  if (draft) queueMicrotask(open);
  return {
    root,
    /** @param {Lines} lines */
    show(lines) {
      keys = Object.keys(lines).sort();
      chat.show(lines);
      count();
    },
  };
}
