// A map's small picture, coloured by continent. Its box has its size before the picture comes.

import { pathOf } from "../board/geometry.js";
import { continentFill, svgShape } from "../board/palette.js";
import { fill, h } from "../dom.js";

/** @import { Picture } from "../board/scene.js" */

const RETRY_MS = 3000;

/** @param {Picture} picture */
function drawing({ size, territories, lanes }) {
  return svgShape("svg", { viewBox: `0 0 ${size.join(" ")}` }, [
    svgShape("path", { class: "thumbnail-lanes", d: pathOf(lanes.flatMap(({ runs }) => runs)) }),
    ...territories.map(({ path, continent }) =>
      svgShape("path", { d: path, fill: continentFill(continent, false) }),
    ),
  ]);
}

export function thumbnail() {
  const root = h("span", { className: "thumbnail", ariaHidden: "true" });
  /** @type {string | null} */
  let wanted = "";

  /** @param {string} path */
  async function load(path) {
    try {
      const picture = await (await fetch(path)).json();
      if (path === wanted) fill(root, drawing(picture));
    } catch {
      if (path === wanted) root.classList.add("failed");
      setTimeout(() => path === wanted && root.isConnected && load(path), RETRY_MS);
    }
  }

  return {
    root,
    /** @param {string | null} path Empty while the server is drawing it, and null if it cannot. */
    show(path) {
      if (path === wanted) return;
      wanted = path;
      fill(root);
      root.classList.toggle("failed", path === null);
      if (path) load(path);
    },
  };
}
