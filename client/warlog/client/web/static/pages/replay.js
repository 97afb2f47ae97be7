// A finished game. Once loaded, it needs the server only for other views, hints, the review and downloads.

import { h } from "../dom.js";
import { sheet } from "../panels/forms.js";
import { bytesOf, Frames, unpack } from "../replay/recording.js";
import { replayViewer } from "../replay/viewer.js";
import { stored } from "../storage.js";

/** @import { Intent } from "schema" */
/** @import { Visit } from "../main.js" */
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
  /** @type {Promise<any> | undefined} */
  let reviewed;
  let onProgress = (/** @type {number} */ _) => {};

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

  /** @param {typeof onProgress} progress */
  function review(progress) {
    onProgress = progress;
    reviewed ??= fetched("review").then(unpack);
    return reviewed;
  }

  /** @param {string} outline */
  async function open(outline) {
    const hint = (/** @type {number} */ frame) => fetched("hint", frame).then(unpack);
    const retry = (/** @type {number} */ seq) => begin({ wish: "retry", seq });
    const { privateTalk } = screen;
    const source = {
      privateTalk,
      picture: screen.picture,
      frames,
      review,
      save,
      hint,
      retry,
      reader: stored().name,
    };
    const opened = await replayViewer(await unpack(outline), source);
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
      if (pending.has("review 0") && screen.reviewed) onProgress(screen.reviewed);
    },
    close() {
      isClosed = true;
      viewer?.then((opened) => opened.close());
    },
  };
}
