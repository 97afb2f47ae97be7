// A finished game. Once it has come, it plays on without the server, which is asked only for more views and files.

import { h } from "../dom.js";
import { keepClaim, kept, newClaim, newToken } from "../kept.js";
import { bytesOf, Frames, unpack } from "../replay/recording.js";
import { replayViewer } from "../replay/viewer.js";

/** @import { Intent } from "schema" */
/** @import { Visit } from "../main.js" */
/** @import { Page, Screen } from "../screen.js" */

/** @param {Visit} visit @returns {Page} */
export function replayPage({ send, reopen }) {
  const root = h("div", "", h("p", "sheet quiet", "Opening the replay…"));
  const nextGame = h("a", { className: "next-game", hidden: true }, "Join the next game");
  /** @type {Map<string, { intent: Intent, came: (data: string) => void }>} */
  const awaited = new Map();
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
    return new Promise((came) => awaited.set(`${what} ${number}`, { intent, came }));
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

  /** @param {"html" | "warlog"} ending */
  async function save(ending) {
    const file = new Blob([bytesOf(await fetched(ending))], { type: "application/octet-stream" });
    h("a", { href: URL.createObjectURL(file), download: `warlog-${screen.replayOf}.${ending}` }).click();
  }

  /** @param {typeof onProgress} progress */
  function review(progress) {
    onProgress = progress;
    reviewed ??= fetched("review").then(unpack);
    return reviewed;
  }

  /** @param {number} seq @param {string} name */
  function retry(seq, name) {
    keepClaim("", newClaim([name], newToken()));
    reopen({ retry: seq });
  }

  /** @param {string} outline */
  async function open(outline) {
    const hint = (/** @type {number} */ frame) => fetched("hint", frame).then(unpack);
    const source = { frames, review, save, hint, retry, reader: kept().name };
    const opened = await replayViewer(await unpack(outline), source);
    root.replaceChildren(opened.root, nextGame);
    opened.show();
    if (location.hash === "#review") opened.openReview();
    return opened;
  }

  return {
    root,
    show(next) {
      // On a new connection, the gateway knows nothing of what was asked.
      if (screen?.visit !== next.visit) for (const { intent } of awaited.values()) send(intent);
      screen = next;
      Object.assign(nextGame, { hidden: !screen.nextGame, href: `/play/${screen.nextGame}` });
      if (screen.outline) viewer ??= open(screen.outline);
      for (const [key, data] of Object.entries(screen.fetched ?? {})) {
        awaited.get(key)?.came(data);
        awaited.delete(key);
      }
      if (awaited.has("review 0") && screen.reviewed) onProgress(screen.reviewed);
    },
    close: () => viewer?.then((opened) => opened.close()),
  };
}
