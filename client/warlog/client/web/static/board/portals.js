// The arcs of borders that no lane could follow.

import { arrowhead, bowedCurve, distanceBetween, pathOf } from "./geometry.js";

/** @import { Picture, Point } from "./scene.js" */
/** @typedef {Picture["portals"][number]} Portal */

const PORTAL_BENDS = [0.16, -0.16, 0.3, -0.3, 0.45, -0.45, 0.6, -0.6];
const PORTAL_BERTH = 0.5; // from other badges, as a share of the spacing
const MOST_TO_PASS = 40; // badges; no arc would miss more

/** Very many arcs would hide the map. Then each is only seen by pointing at one of its ends. @param {Picture} picture */
export function standingPortals({ portals, territories }) {
  return portals.length <= territories.length ? portals : [];
}

/** From label to label, bowed to pass other badges by. @param {Picture} picture @param {Portal} portal @param {number} spacing */
export function portalCurve({ territories, size }, { ends }, spacing) {
  const [from, to] = ends.map((end) => territories[end].label);
  const reach = distanceBetween(from, to) + spacing;
  const others = territories
    .map(({ label }) => label)
    .filter((label) => label !== from && label !== to)
    .filter((label) => distanceBetween(label, from) + distanceBetween(label, to) < 1.2 * reach);
  if (others.length > MOST_TO_PASS) return bowedCurve(from, to);
  const berthAt = (/** @type {Point} */ point) =>
    point.every((at, axis) => at >= 0 && at <= size[axis])
      ? Math.min(PORTAL_BERTH * spacing, ...others.map((label) => distanceBetween(label, point)))
      : 0;
  const curves = PORTAL_BENDS.map((bend) => bowedCurve(from, to, bend));
  const berths = curves.map((curve) => Math.min(...curve.map(berthAt)));
  return curves[berths.indexOf(Math.max(...berths))];
}

/** With an arrowhead half way if it is one-way. @param {Portal} portal @param {Point[]} curve */
export function portalPath({ oneWay }, curve) {
  const top = curve.length >> 1;
  return { arc: pathOf([curve]), head: oneWay ? arrowhead(curve[top - 1], curve[top], 24) : "" };
}
