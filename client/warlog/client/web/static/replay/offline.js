// Starts the viewer in an offline page, which holds the whole game.

import { Frames, unpack } from "./recording.js";
import { replayViewer } from "./viewer.js";

async function start() {
  /** @type {import("schema").OfflineGame} */
  const game = JSON.parse(document.getElementById("game")?.textContent ?? "");
  const frames = async (/** @type {number} */ viewer) => new Frames(await unpack(game.frames[viewer]));
  const told = await unpack(game.review);
  const review = (/** @type {import("./review.js").OnReview} */ listener) => listener(told, 100);
  const source = { picture: await unpack(game.picture), frames, review, title: await unpack(game.title) };
  const viewer = await replayViewer(await unpack(game.outline), source);
  document.getElementById("page")?.replaceChildren(viewer.root);
  viewer.show();
}

start();
