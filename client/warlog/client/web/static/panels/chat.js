// The chat. A message is kept until it shows among the lines, and is given back if it does not.

import { assign, button, h, panel } from "../dom.js";
import { gameInPath } from "../opening.js";
import { stored } from "../storage.js";
import { EVERYONE, recall, remember } from "./chat_memory.js";
import { isDialogOpen, openDialog } from "./dialogs.js";
import { linesPanel } from "./feed.js";

/** @import { FeedLine } from "schema" */
/** @import { Screen, Send } from "../screen.js" */
/** @import { Audience, ChatMemory, Outgoing } from "./chat_memory.js" */

const ANSWER_MS = 4000; // how long a message may take to show
const COMMAND = /^\s*[/／]/;

/** The game in whose chat a sentence was begun, so that it opens again if that game starts meanwhile. */
let typingIn = "";
/** The lobby's panel hands its messages on to the board's. @type {HTMLElement | undefined} */
let shownPanel;

/** @param {FeedLine} line */
const textOf = ({ words }) => words.map((piece) => (typeof piece === "string" ? piece : piece.text)).join("");

/** What the server's tidying of a message leaves alone. @param {string} text */
const visible = (text) => text.replace(/[\s\p{C}]/gu, "");

/** Lines of the lobby, of spectators and of a shared phone have only a name. @param {FeedLine} line @param {Screen} screen */
function isOwn(line, { seated }) {
  const names = seated ?? [`${stored().name || "Guest"} (watching)`];
  return (
    line.own ||
    names.some((name) => textOf(line).startsWith(`${name}: `) || textOf(line).startsWith(`${name} to `))
  );
}

/** @param {Outgoing} message @param {Screen} screen */
function hasArrived({ text, after }, screen) {
  return Object.entries(screen.chat).some(([key, line]) => {
    if (key <= after || !(isOwn(line, screen) || screen.seated?.[1])) return false;
    const said = textOf(line);
    if (!COMMAND.test(text)) return visible(said).endsWith(`:${visible(text)}`);
    return visible(text).endsWith(visible(said.slice(said.lastIndexOf(": ") + 1)));
  });
}

/**
 * `changed` is told of the lines by others that are unread, and whether any text is still to be sent.
 * @param {Send} send @param {(unread: FeedLine[], hasUnsent: boolean) => void} [changed]
 */
export function chatPanel(send, changed) {
  /** @type {Screen} */
  let screen;
  /** @type {ChatMemory} */
  let memory;
  let [name, remembered] = ["", ""];
  /** @type {Screen["refused"]} */
  let lastRefused;

  const lines = linesPanel(undefined, "Chat lines");
  const input = h("input", { type: "text", maxLength: 300, autocomplete: "off", ariaLabel: "Message" });
  assign(input, { enterKeyHint: "send", autofocus: Boolean(changed) });
  const [addressee, returned] = [h("p", "addressee"), h("div", { className: "returned", role: "status" })];
  const picker = h("div", { className: "audiences", role: "group", ariaLabel: "Who hears you" });
  const form = h("form", "row", input, h("button", "", "Send"));
  const withheld = h("small", { className: "quiet", hidden: true });
  const root = h("div", "chat", withheld, lines.root, picker, returned, addressee, form);

  const showPicker = panel(picker, (/** @type {Audience[]} */ offered, /** @type {string} */ chosen) =>
    offered.map((each) =>
      assign(
        button(h("bdi", "who", `To ${each[0]}`), () => choose(each)),
        { ariaPressed: String(each[1] === chosen) },
      ),
    ),
  );
  const showReturned = panel(returned, (/** @type {Outgoing[]} */ all) =>
    all.map(({ text, to, stage }, index) => {
      if (stage === "in the draft") return h("p", "bad", "That was not sent.");
      const label = `Not sent to ${to[0]}: ${text}`;
      return stage === "failed" && button(h("span", "", label), () => edit(memory.outbox[index]), "bad");
    }),
  );

  input.oninput = () => {
    memory.draft = input.value;
    memory.outbox = memory.outbox.filter(({ stage }) => stage !== "in the draft");
    typingIn = input.value && gameInPath();
    update();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!memory.draft.trim() || !send(["Say", memory.draft, memory.audience[1]])) return;
    /** @type {Outgoing} */
    const message = { text: memory.draft, to: memory.audience, after: lastKey(), stage: "sending" };
    memory.outbox = [...memory.outbox.filter(({ stage }) => stage !== "in the draft"), message];
    memory.draft = "";
    typingIn = "";
    awaitArrival(message, ANSWER_MS);
    update();
  };

  const lastKey = () => Object.keys(screen.chat).sort().pop() ?? "";

  /** @param {Audience} audience */
  function choose(audience) {
    memory.audience = audience;
    update();
    input.focus();
  }

  /** It changes places with the draft, and each keeps its own audience. @param {Outgoing} message */
  function edit(message) {
    memory.outbox = memory.outbox.filter(({ stage }) => stage !== "in the draft");
    if (memory.draft.trim()) {
      memory.outbox.push({ text: memory.draft, to: memory.audience, after: lastKey(), stage: "failed" });
    }
    [memory.draft, message.stage] = [message.text, "in the draft"];
    choose(message.to);
  }

  /** Only into an empty line with the same audience, so that it cannot reach anyone else. @param {Outgoing} message */
  function giveBack(message) {
    const fits = !memory.draft && memory.audience[1] === message.to[1];
    message.stage = fits ? "in the draft" : "failed";
    if (fits) memory.draft = message.text;
  }

  /** @param {Outgoing} message @param {number} milliseconds */
  function awaitArrival(message, milliseconds) {
    setTimeout(() => {
      if (shownPanel !== root || message.stage !== "sending" || !memory.outbox.includes(message)) return;
      giveBack(message);
      update();
    }, milliseconds);
  }

  /** A message can arrive after it was given back, when the connection returns. */
  function settleOutbox() {
    const { refused } = screen;
    if (refused && refused !== lastRefused) {
      const message = memory.outbox.find(({ text, stage }) => stage === "sending" && text === refused.text);
      if (message) giveBack(message);
    }
    lastRefused = refused;
    const arrived = memory.outbox.filter((message) => hasArrived(message, screen));
    if (arrived.some(({ stage }) => stage === "in the draft")) memory.draft = "";
    memory.outbox = memory.outbox.filter((message) => !arrived.includes(message));
  }

  function showAudience() {
    const { audience, draft } = memory;
    const offered = screen.audiences?.offered ?? [EVERYONE];
    // One that is no longer offered stays chosen, so that a private draft never becomes public.
    const choices = offered.some(([, key]) => key === audience[1]) ? offered : [...offered, audience];
    const isPrivate = Boolean(audience[1]);
    picker.hidden = addressee.hidden = choices.length < 2;
    showPicker(choices, audience[1]);
    const hearers = isPrivate
      ? `Only to ${audience[0]}. ${screen.audiences?.note ?? ""}`
      : "Everyone reads this.";
    addressee.textContent = COMMAND.test(draft)
      ? "A slash starts a command: /w NAME, /team or /all."
      : hearers;
    input.placeholder = isPrivate ? `Only to ${audience[0]}` : "Say something";
    for (const part of [input, addressee]) part.classList.toggle("private", isPrivate);
  }

  function update() {
    if (input.value !== memory.draft) input.value = memory.draft;
    showAudience();
    showReturned(memory.outbox);
    if (root.isConnected && !document.hidden && lastKey() > memory.readUpTo) memory.readUpTo = lastKey();
    const unread = Object.keys(screen.chat)
      .filter((key) => key > memory.readUpTo && !isOwn(screen.chat[key], screen))
      .map((key) => screen.chat[key]);
    changed?.(unread, Boolean(memory.draft) || memory.outbox.some(({ stage }) => stage === "failed"));
    const now = JSON.stringify(memory);
    if (now !== remembered) remember(name);
    remembered = now;
  }

  return {
    root,
    update,
    /** @param {Screen} next */
    show(next) {
      screen = next;
      assign(withheld, { textContent: screen.withheldTalk ?? "", hidden: !screen.withheldTalk });
      const named = JSON.stringify([
        screen.about?.game ?? gameInPath(),
        screen.speaker ?? screen.seated?.[0],
      ]);
      if (named !== name) {
        [name, memory] = [named, recall(named)];
        for (const message of memory.outbox) awaitArrival(message, ANSWER_MS / 4);
        shownPanel = root;
      }
      lines.show(screen.chat);
      settleOutbox();
      update();
    },
  };
}

/** Opens the chat, and shows the number of unread lines. @param {Send} send */
export function chatButton(send) {
  const [unread, unsent] = [h("span", "unread"), h("span", "unsent")];
  const root = button(["Chat ", unread, unsent], open);
  root.dataset.intent = "Do,CHAT";
  const chat = chatPanel(send, (lines, hasUnsent) => {
    const whispers = lines.filter(({ mine }) => mine).length;
    unread.textContent = String(lines.length || "");
    unread.classList.toggle("whispered", whispers > 0);
    unsent.hidden = !hasUnsent;
    const notes = [
      lines.length && `${lines.length} unread`,
      whispers && `${whispers} private`,
      hasUnsent && "some text is not sent",
    ];
    assign(root, { ariaLabel: `Chat ${notes.filter(Boolean).join(", ")}`.trim() });
  });

  function open() {
    openDialog(
      "Chat",
      () => chat.root,
      () => {
        typingIn = "";
      },
    );
    chat.update();
  }

  if (typingIn === gameInPath()) queueMicrotask(() => isDialogOpen() || open());
  return { root, show: chat.show };
}
