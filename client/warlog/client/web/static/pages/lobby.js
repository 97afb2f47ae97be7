// Before the game: seats, the invitation, options and chat.

import { button, h, intentButton, link, nameLabel, panel, richText } from "../dom.js";
import { chatPanel } from "../panels/chat.js";
import { rulesButton } from "../panels/dialogs.js";
import { notMeButton } from "../panels/forms.js";
import { invitationCard } from "../panels/invitation.js";

/** @import { Option, Prompt, Seat } from "schema" */
/** @import { Visit } from "../main.js" */
/** @import { Page, Screen, Send } from "../screen.js" */

/** @param {Seat} seat @param {Send} [send] Without it, nothing can be pressed. */
export function seatRow({ name, open, colour, team, mine, note, remove }, send) {
  const who = nameLabel(open ? (name ? `${name} (open)` : "Open seat") : name, colour);
  const removal = send && remove && intentButton({ label: "✕", intents: remove }, send, "plain");
  if (removal) removal.ariaLabel = `Remove ${name || "this open seat"}`;
  return h(
    "li",
    open ? "open" : "",
    who,
    mine && h("span", "quiet", "you"),
    team && h("span", "team", team),
    h("span", "note", richText(note)),
    removal,
  );
}

/** @param {Option} option @param {Send} send */
function optionRow({ label, value, meaning, choices }, send) {
  const about = h("span", "", label, h("small", "quiet", meaning));
  if (!choices) return h("li", "option", about, h("span", "strong", value));
  const offered = choices.map((choice) => h("option", { selected: choice.label === value }, choice.label));
  const other = !offered.some(({ selected }) => selected) && h("option", { selected: true }, value);
  const select = h("select", { ariaLabel: label }, offered, other);
  select.onchange = () => send(...(choices[select.selectedIndex]?.intents ?? []));
  return h("li", "option", about, select);
}

/** @param {Visit} visit @returns {Page} */
export function lobbyPage(visit) {
  const { send, game } = visit;
  const [seats, options, invitation] = [h("ul", "seats"), h("ul", "options"), h("div")];
  const [tools, line, buttons] = [h("div", "row wraps"), h("p", { role: "status" }), h("div", "row")];
  const [chat, tonight] = [chatPanel(send), h("p", "note")];
  /** @type {Screen["rules"]} */
  let rules = [];
  const showSeats = panel(seats, (/** @type {Seat[]} */ all) => all.map((seat) => seatRow(seat, send)));
  const showOptions = panel(options, (/** @type {Option[]} */ all) =>
    all.map((each) => optionRow(each, send)),
  );
  const showInvitation = panel(invitation, invitationCard);
  const showLine = panel(line, richText);
  const showTools = panel(tools, (/** @type {Prompt["tools"]} */ all) =>
    all.map((each) => intentButton(each, send)),
  );
  const showButtons = panel(buttons, (/** @type {Prompt["buttons"]} */ all) =>
    all.map((each) => intentButton(each, send, "main")),
  );
  const leave = button("Leave", () => send(["Do", "LEAVE"]), "plain");
  const [label, adding] = [
    h("span", "note"),
    link("Add a player on this device", `/play/${game}#add`, "plain"),
  ];
  const notMe = h("div", "stack");
  const showNotMe = panel(notMe, (/** @type {string[]} */ names) =>
    names.map((name) => notMeButton(visit, name, "plain")),
  );
  const root = h(
    "main",
    "lobby",
    h(
      "header",
      "",
      h("h1", "brand", "WARLOG"),
      label,
      rulesButton(() => rules, "plain"),
      leave,
    ),
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        h("section", "card", h("h2", "", "Seats"), seats, tools, tonight),
        invitation,
        adding,
        notMe,
      ),
      h("section", "card", h("h2", "", "Options"), options),
      h("section", "card", h("h2", "", "Chat"), chat.root),
    ),
    h("footer", "", line, buttons),
  );
  return {
    root,
    show(screen) {
      rules = screen.rules;
      label.textContent = screen.label ?? "";
      adding.hidden = !(screen.seated && screen.seats.some(({ open }) => open));
      tonight.textContent = screen.tonight ?? "";
      showNotMe(screen.playsAs ?? []);
      showSeats(screen.seats);
      showOptions(screen.options);
      showInvitation(screen.invitation);
      showLine(screen.prompt.words);
      showTools(screen.prompt.tools);
      showButtons(screen.prompt.buttons);
      chat.show(screen);
    },
  };
}
