// The chat. A half-typed message survives a change of page.

import { button, h, panel } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { linesPanel } from "./feed.js";

/** @import { Screen, Send } from "../screen.js" */

/** @type {[label: string, command: string]} */
const EVERYONE = ["all", ""];
let [draft, audience, lastRefused] = ["", EVERYONE, 0];

/** @param {Send} send */
export function chatPanel(send) {
  if (!draft) audience = EVERYONE;
  const lines = linesPanel();
  const input = h("input", { type: "text", value: draft, maxLength: 300, autocomplete: "off" });
  Object.assign(input, { ariaLabel: "Message", enterKeyHint: "send" });
  input.oninput = () => {
    draft = input.value;
  };
  const form = h("form", "row", input, h("button", "", "Send"));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (draft.trim() && send(["Say", draft, audience[1]])) input.value = draft = "";
  };
  const picker = h("div", { className: "audiences", role: "group", ariaLabel: "Who hears you" });
  /** @type {Screen["audiences"]} */
  let audiences;
  const showPicker = panel(picker, (/** @type {Screen["audiences"]} */ all, /** @type {string} */ chosen) => {
    // The chosen audience stays even if it is no longer offered, so a private draft never becomes public.
    const offered = [
      ...new Map([...(all?.offered ?? [EVERYONE]), audience].map((each) => [each[1], each])).values(),
    ];
    const buttons = offered.map((each) =>
      Object.assign(
        button(`To ${each[0]}`, () => choose(each)),
        { ariaPressed: String(each[1] === chosen) },
      ),
    );
    return offered.length > 1 && [buttons, h("small", "quiet", all?.note)];
  });

  /** @param {typeof EVERYONE} chosen */
  function choose(chosen) {
    audience = chosen;
    input.placeholder = chosen[1] ? `Only to ${chosen[0]}` : "Say something";
    input.classList.toggle("private", Boolean(chosen[1]));
    showPicker(audiences, chosen[1]);
  }

  return {
    root: h("div", "chat", lines.root, picker, form),
    input,
    /** @param {Screen} screen */
    show({ chat, audiences: offered, refused }) {
      lines.show(chat);
      audiences = offered;
      choose(audience);
      if (refused && refused.number !== lastRefused && !draft) input.value = draft = refused.text;
      lastRefused = refused?.number ?? 0;
    },
  };
}

/** Opens the chat, and shows the number of unread lines. @param {Send} send */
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
    openDialog("Chat", () => chat.root);
    chat.input.focus();
    count();
  }

  const root = button(["Chat", unread], open);
  root.dataset.intent = "Do,CHAT";
  if (draft) queueMicrotask(open);
  return {
    root,
    /** @param {Screen} screen */
    show(screen) {
      keys = Object.keys(screen.chat).sort();
      chat.show(screen);
      count();
    },
  };
}
