// A finished game. Once loaded, it needs the server only for other views, hints, the review and downloads.

import { h } from "../dom.js";
import { sheet } from "../panels/forms.js";
import { bytesOf, Frames, unpack } from "../replay/recording.js";
import { replayViewer } from "../replay/viewer.js";
import { hostedGames, stored, storeLesson } from "../storage.js";

/** @import { Intent, ReplayOutline } from "schema" */
/** @import { Visit } from "../main.js" */
/** @import { OnReview } from "../replay/review.js" */
/** @import { Page, Screen } from "../screen.js" */

/** @param {Visit} visit @returns {Page} */
export function replayPage({ send, begin }) {
  const root = h("div", "", sheet(h("p", { role: "status" }, "Opening the replay…")));
  let isClosed = false;
  /** @type {Map<string, { intent: Intent, resolve: (data: string) => void }>} */
  const pending = new Map();
  /** @type {Map<number, Promise<Frames>>} */
  const views = new Map();
  /** @type {Screen} */
  let screen;
  /** @type {ReturnType<typeof replayViewer> | undefined} */
  let viewer;
  /** @type {OnReview | undefined} */
  let onReview;
  /** @type {string | undefined} */
  let wholeReview;
  /** @type {string | undefined} It outlasts a lost connection. */
  let reviewSoFar;

  /** @param {Extract<Intent, { 0: "Fetch" }>[1]} what @returns {Promise<string>} */
  function fetched(what, number = 0) {
    /** @type {Intent} */
    const intent = ["Fetch", what, number];
    const known = screen.fetched?.[`${what} ${number}`];
    if (known) return Promise.resolve(known);
    send(intent);
    return new Promise((resolve) => pending.set(`${what} ${number}`, { intent, resolve }));
  }

  /** @param {number} number */
  function frames(number) {
    const view =
      views.get(number) ??
      fetched("frames", number)
        .then(unpack)
        .then((all) => new Frames(all));
    views.set(number, view);
    return view;
  }

  /** @param {"html" | "warlog"} extension @param {boolean} withTalk */
  async function save(extension, withTalk) {
    const file = new Blob([bytesOf(await fetched(extension, Number(withTalk)))], {
      type: "application/octet-stream",
    });
    h("a", { href: URL.createObjectURL(file), download: `warlog-${screen.replayOf}.${extension}` }).click();
  }

  async function showReview() {
    reviewSoFar = screen.reviewSoFar ?? reviewSoFar;
    const packed = wholeReview ?? reviewSoFar;
    onReview?.(packed ? await unpack(packed) : undefined, screen.reviewed ?? 0);
  }

  /** @param {number | undefined} me Their part is worked out first. @param {OnReview} listener */
  async function review(me, listener) {
    const isAsked = Boolean(onReview);
    onReview = listener;
    showReview();
    if (isAsked) return;
    wholeReview = await fetched("review", (me ?? -1) + 1);
    showReview();
  }

  /** @param {string} packed */
  async function open(packed) {
    /** @type {ReplayOutline} */
    const outline = await unpack(packed);
    const seat = outline.seats.findIndex(({ name }) => name === stored().name);
    const me = seat < 0 ? undefined : seat;
    const hosted = hostedGames();
    const opened = await replayViewer(outline, {
      privateTalk: screen.privateTalk,
      picture: screen.picture,
      me,
      frames,
      save,
      review: (listener) => review(me, listener),
      hint: (frame) => fetched("hint", frame).then(unpack),
      retry(seq, lesson) {
        storeLesson(screen.replayOf, seq, lesson);
        begin({ wish: "retry", seq, hosted });
      },
    });
    if (isClosed) return opened;
    root.replaceChildren(opened.root);
    opened.show();
    if (location.hash === "#review") opened.openReview();
    return opened;
  }

  return {
    root,
    show(next) {
      // A new connection has lost the pending requests, so they are sent again.
      if (screen?.visit !== next.visit) for (const { intent } of pending.values()) send(intent);
      screen = next;
      if (screen.outline) viewer ??= open(screen.outline);
      for (const [key, data] of Object.entries(screen.fetched ?? {})) {
        pending.get(key)?.resolve(data);
        pending.delete(key);
      }
      if (!wholeReview) showReview();
    },
    close() {
      isClosed = true;
      viewer?.then((opened) => opened.close());
    },
  };
}
