// Before the game: the invitation, options, seats and chat. Buttons lie above whatever can grow.

import { afterAMoment, assign, button, h, intentButton, link, nameLabel, panel, richText } from "../dom.js";
import { chatPanel } from "../panels/chat.js";
import { rulesButton } from "../panels/dialogs.js";
import { notMeButton } from "../panels/forms.js";
import { howToJoin, openInvitation, qrCode } from "../panels/invitation.js";
import { optionsPanel } from "../panels/options.js";

/** @import { Button, Intent, LobbyButton, Seat } from "schema" */
/** @import { Visit } from "../main.js" */
/** @import { Page, Screen, Send } from "../screen.js" */

const SECOND_PRESS_MS = 600;
let removedAt = -Infinity;

/** The next seat moves up under the finger, so a second tap must miss it. @param {string} name @param {Intent[]} intents @param {Send} send */
function removalButton(name, intents, send) {
  const onclick = (/** @type {MouseEvent} */ { timeStamp }) => {
    if (timeStamp - removedAt < SECOND_PRESS_MS) return;
    removedAt = timeStamp;
    send(...intents);
  };
  return h("button", { type: "button", className: "plain", ariaLabel: `Remove ${name}`, onclick }, "✕");
}

/** @param {Seat} seat @param {Send} [send] Without it, nothing can be pressed. */
export function seatRow({ name, open, colour, team, mine, note, remove }, send) {
  return h(
    "li",
    open ? "open" : "",
    nameLabel(open ? (name ? `${name} (open)` : "Open seat") : name, colour),
    mine && h("span", "quiet you", "(you)"),
    team && h("span", "team", team),
    h("span", "note", richText(note)),
    send && remove && removalButton(name || "this open seat", remove, send),
  );
}

/** @param {LobbyButton} offered @param {Send} send */
function lobbyButton({ label, intents, enabled, whyNot }, send, className = "") {
  const element = button([label, whyNot && h("small", "", ` ${whyNot}`)], () => send(...intents), className);
  return assign(element, { disabled: !enabled });
}

/** The line that says what is next, and the main button. @param {Send} send */
function footerPanel(send) {
  const [line, place] = [h("p", { role: "status" }), h("div")];
  const warning = h("p", { className: "note map-warning", role: "status" });
  const [showLine, showWarning] = [
    panel(line, richText),
    panel(warning, (/** @type {string} */ text) => text),
  ];
  /** @type {string | undefined} */
  let lastLabel;
  const showButton = panel(place, (/** @type {LobbyButton | null} */ main) => {
    const element = main && lobbyButton(main, send, "main");
    // "I am ready" becomes Start for someone who is made the host, perhaps just as they tap.
    if (element && main.enabled && lastLabel && lastLabel !== main.label) afterAMoment(element);
    lastLabel = main?.label;
    return element;
  });
  return {
    root: h("footer", "", line, place, warning),
    /** @param {Screen} screen */
    show({ prompt, lobbyButtons, mapWarning }) {
      showWarning(mapWarning ?? "");
      showLine(prompt.words);
      showButton(lobbyButtons.main);
    },
  };
}

/** The code, and beside it the buttons that fill and change the seats. @param {Send} send */
function gatheringPanel(send) {
  const [code, how, tools] = [h("div", "code"), h("div", "how"), h("div", "seat-buttons")];
  const showCode = panel(code, (/** @type {Screen["invitation"]} */ invitation) => {
    const enlarge = invitation && button(qrCode(invitation), () => openInvitation(invitation));
    return enlarge && assign(enlarge, { ariaLabel: "Enlarge the QR code" });
  });
  const showHow = panel(how, (/** @type {Screen["invitation"]} */ invitation) =>
    invitation ? howToJoin(invitation, "Scan to join, or open") : null,
  );
  const showTools = panel(tools, (/** @type {LobbyButton[]} */ all) =>
    all.map((each) => lobbyButton(each, send)),
  );
  const root = h("section", "card gathering", code, h("div", "beside", tools, how));
  return {
    root,
    /** @param {Screen} screen */
    show({ invitation, lobbyButtons }) {
      root.hidden = !invitation && lobbyButtons.seats.length === 0;
      showCode(invitation);
      showHow(invitation);
      showTools(lobbyButtons.seats);
    },
  };
}

/** What is seldom needed lies under a phone's first screen. @param {Visit} visit */
function seldomPanel(visit) {
  const root = h("div", "seldom");
  const draw = panel(
    root,
    (/** @type {boolean} */ mayAdd, /** @type {string[]} */ names, /** @type {Button[]} */ rare) => [
      mayAdd && link("Add a player on this device", `/play/${visit.game}#add`),
      names.map((name) => notMeButton(visit, name)),
      rare.map((each) => intentButton(each, visit.send)),
    ],
  );
  const shortcut = button("More", () => root.scrollIntoView({ block: "end" }), "plain to-seldom");
  return {
    root,
    shortcut,
    /** @param {Screen} screen */
    show({ seated, seats, playsAs, lobbyButtons }) {
      draw(Boolean(seated) && seats.some(({ open }) => open), playsAs ?? [], lobbyButtons.rare);
      root.hidden = shortcut.hidden = !root.firstChild;
    },
  };
}

/** @param {Visit} visit @returns {Page} */
export function lobbyPage(visit) {
  const { send } = visit;
  const [gathering, options, chat] = [gatheringPanel(send), optionsPanel(send), chatPanel(send)];
  const [seldom, footer] = [seldomPanel(visit), footerPanel(send)];
  const seats = h("ul", { className: "seats", ariaLabel: "Seats" });
  const [label, tonight] = [h("span", "note"), h("p", "note tonight")];
  const showSeats = panel(seats, (/** @type {Seat[]} */ all) => all.map((seat) => seatRow(seat, send)));
  /** @type {Screen["rules"]} */
  let rules = [];
  const header = h(
    "header",
    "",
    h("h1", "brand", "WARLOG"),
    label,
    rulesButton(() => rules, "plain"),
    seldom.shortcut,
    button("Leave", () => send(["Do", "LEAVE"]), "plain"),
  );
  const room = h(
    "div",
    "room",
    h("div", "arranging", gathering.root, options.root, h("section", "card seating", seats, tonight)),
    h("section", "card talking", chat.root),
  );
  const scroller = h("div", "scroller", h("div", "first-screen", header, room), seldom.root);
  return {
    root: h("main", "lobby", scroller, footer.root),
    show(screen) {
      rules = screen.rules;
      label.textContent = screen.label ?? "";
      tonight.textContent = screen.tonight ?? "";
      showSeats(screen.seats);
      for (const part of [gathering, options, chat, seldom, footer]) part.show(screen);
    },
  };
}
