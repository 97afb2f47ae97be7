// The replay of a finished game: the table as it was at any frame, and as anyone saw it.

import { assign, button, fill, h, link, nameLabel, panel, richText } from "../dom.js";
import { boardPanel } from "../panels/board.js";
import { menuItem, openDialog, rulesButton } from "../panels/dialogs.js";
import { dicePanel } from "../panels/dice.js";
import { linesPanel } from "../panels/feed.js";
import { cardFace } from "../panels/hand.js";
import { headerPanel } from "../panels/header.js";
import { openHistory } from "../panels/history.js";
import { chipsPanel, playerTable } from "../panels/players.js";
import { momentList, reportSheet } from "./report.js";
import { reviewSheet, summaries, titleOf } from "./review.js";
import { scrubber } from "./scrubber.js";
import { openSharing } from "./sharing.js";

/** @import { Advice, FeedLines, Marked, Named, Outline, ReplayOutline, RichText } from "schema" */
/** @import { Frames } from "./recording.js" */

/**
 * @typedef {object} Source Where the game comes from.
 * @property {Outline | string} picture The map's picture, or its path on the server.
 * @property {(viewer: number) => Promise<Frames>} frames
 * @property {(listener: import("./review.js").OnReview) => void} review It replaces the last listener.
 * @property {string} [title] For a reader who may not know the game. It then opens on the result.
 * @property {number} [me] The seat of whoever is looking.
 * @property {import("./sharing.js").Save} [save] This and the next three need a server.
 * @property {import("schema").PrivateTalk} [privateTalk]
 * @property {(frame: number) => Promise<Advice>} [hint]
 * @property {(seq: number, lesson?: Marked) => void} [retry]
 */

/** @param {string} title @param {FeedLines} lines */
function linesButton(title, lines) {
  const list = linesPanel();
  const open = () => {
    openDialog(title, () => list.root);
    list.show(lines);
  };
  return Object.keys(lines).length > 0 && button(title, open);
}

/** @param {ReplayOutline} outline @param {Source} source */
export async function replayViewer(outline, source) {
  const { title, me, save, hint, retry } = source;
  let [viewer, frames] = [0, await source.frames(0)];
  let at = title ? frames.last : outline.start;
  let isOpening = Boolean(title);
  let lastReviewed = me;
  /** @type {Marked | (Advice & { frame: number }) | undefined} The part of the review, or the hint, on show. */
  let advice;
  const menu = assign(button("☰", openMenu, "plain menu"), { ariaLabel: "Menu" });
  const [picture, picturePath] =
    typeof source.picture === "string" ? [undefined, source.picture] : [source.picture, ""];
  const board = boardPanel(() => {}, { picture });
  const [header, dice, feed] = [headerPanel(menu), dicePanel(), linesPanel(undefined, "Latest moves")];
  const [chips, players, diceOverMap] = [
    chipsPanel(openMenu),
    h("section", "card players"),
    dicePanel("over-map"),
  ];
  const line = h("p", { className: "card happening", role: "status" });
  const showLine = panel(
    line,
    (/** @type {RichText} */ words, /** @type {Marked=} */ told, /** @type {boolean} */ isTitled) =>
      h("span", "", told ? titleOf(told) : isTitled && h("b", "", title), richText(words)),
  );
  const showPlayers = panel(players, playerTable);
  const timeline = scrubber(outline, frames, at, show);
  const viewAs = button("View as", openViewers);
  const asWhom = h("small");
  const showWhom = panel(asWhom, (/** @type {Named} */ { name, colour }) => ["as ", nameLabel(name, colour)]);
  const again = retry && button(["Try it again ", asWhom], () => retry(retryHere()[0], marked()), "again");
  const others = [
    button("Report", openReport),
    viewAs,
    save && button("Share", () => openSharing(save, source.privateTalk)),
  ];
  const tools = h(
    "div",
    "row tools",
    button("Review", openReview, "lit"),
    again,
    h("div", "offered", others),
  );

  const marked = () => (advice && "retry" in advice ? advice : undefined);
  const retryHere = () => marked()?.retry ?? outline.retries[at];

  function show(frame = at) {
    isOpening &&= frame === at;
    at = frame;
    if (advice?.frame !== at) advice = undefined;
    const screen = { ...frames.screen(at), picture: picturePath };
    const [source, ...path] = advice && "route" in advice ? advice.route : [];
    if (source !== undefined) screen.picked = { legal: [], source, target: null, targets: [], path };
    if (isOpening) screen.moved = { ...screen.moved, flash: [] }; // or the map would zoom in on the last move
    header.show(screen);
    board.show(screen, marked()?.plan);
    chips.show(screen);
    showPlayers(screen.players);
    const words = isOpening ? [`${outline.result} Play shows how it went.`] : screen.happening;
    showLine(advice ? [advice.text] : words, marked(), isOpening);
    for (const each of [dice, diceOverMap]) each.show(advice || isOpening ? undefined : screen.dice);
    feed.show(screen.feed);
    const mover = screen.sides[retryHere()[1]];
    if (mover) showWhom(mover);
    again?.classList.toggle("main", Boolean(marked()));
    tools.classList.toggle("retrying", Boolean(again && marked()));
    line.classList.toggle("advising", Boolean(advice) || isOpening);
  }

  function openReview() {
    openDialog("Review", (close) => {
      const sheet = reviewSheet(outline.seats, me, lastReviewed, (marked, seat) => {
        close();
        [advice, lastReviewed] = [marked, seat];
        timeline.goTo(marked.frame);
      });
      source.review(sheet.show);
      return sheet.root;
    });
  }

  function openReport() {
    const told = summaries(outline.seats);
    source.review(told.show);
    openDialog("Report", () => reportSheet(outline, told.root));
  }

  async function showHint(frame = at) {
    timeline.goTo(frame);
    const found = await hint?.(frame);
    advice = found && { ...found, frame };
    show();
  }

  function showHistory() {
    const feeds = Array.from({ length: at + 1 }, (_, frame) => frames.screen(frame).feed);
    openHistory(board.locate).add(Object.assign({}, ...feeds));
  }

  function openMoments() {
    openDialog("Key moments", (close) =>
      momentList(outline.moments, (frame) => {
        close();
        timeline.goTo(frame);
      }),
    );
  }

  /** @param {number} chosen */
  async function lookAs(chosen) {
    viewer = chosen;
    fill(viewAs, "Looking…");
    const theirs = await source.frames(chosen);
    if (viewer !== chosen) return;
    frames = theirs;
    fill(viewAs, chosen ? richText(outline.viewers[chosen]) : "View as");
    assign(viewAs, { ariaLabel: chosen ? `View as: ${viewAs.textContent}` : null });
    show();
  }

  function openViewers() {
    openDialog("View as", (close) =>
      outline.viewers.map((label, index) => {
        const choose = () => {
          close();
          lookAs(index);
        };
        return button(richText(label), choose, index === viewer ? "lit" : "");
      }),
    );
  }

  function openMenu() {
    const { players, about, rules, hand, chat } = frames.screen(at);
    const faces = hand.cards?.map((card) => cardFace(card, false, () => {})) ?? [];
    openDialog("Menu", (close) => [
      playerTable(players),
      faces.length > 0 && h("div", "faces", faces),
      hand.mission && h("p", "note", `Mission: ${hand.mission}`),
      h("p", "quiet", about.text),
      menuItem("Key moments", close, openMoments),
      hint && menuItem("Hint: what would the bot do here?", close, showHint),
      menuItem("History", close, showHistory),
      linesButton("Chat", chat),
      rulesButton(() => rules),
      save && link("All games", "/#all"),
    ]);
  }

  const side = h(
    "div",
    "side",
    line,
    timeline.root,
    tools,
    players,
    h("div", "recent", dice.root, feed.root),
  );
  return {
    root: h("main", "table replay", header.root, chips.root, board.root, diceOverMap.root, side),
    /** Call it once `root` is in the document, since the board measures itself. */
    show,
    openReview,
    close() {
      timeline.close();
      board.close();
    },
  };
}
