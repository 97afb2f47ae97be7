import { distanceBetween, distanceToBox } from "./geometry.js";

/** @import { Box } from "./geometry.js" */
/** @import { Point } from "./scene.js" */

/**
 * The territory that a tap most likely meant. A badge or tag counts before the land under it, and a near miss goes
 * to what may be picked.
 * @param {Point} at @param {{ badges: Box[], tags: { territory: number, box: Box }[] }} boxes
 * @param {number[]} legal @param {boolean} finger @param {(at: Point) => number | null} landAt
 */
export function tappedTerritory(at, { badges, tags }, legal, finger, landAt) {
  const reach = finger ? 14 : 4;
  /** @param {number[]} territories @param {number} within @returns {number | undefined} */
  const nearest = (territories, within) => {
    const away = (/** @type {number} */ territory) =>
      distanceBetween(at, [badges[territory].x, badges[territory].y]);
    const near = territories.filter((territory) => distanceToBox(badges[territory], at) <= within);
    return near.sort((a, b) => away(a) - away(b))[0];
  };
  const all = [...badges.keys()];
  const badge = nearest(all, 0) ?? tags.find(({ box }) => distanceToBox(box, at) === 0)?.territory;
  if (badge !== undefined) return badge;
  const land = landAt(at);
  if (land !== null && legal.includes(land)) return land;
  const found = nearest(legal, reach) ?? land;
  if (found !== null) return found;
  const coasts = Array.from({ length: 8 }, (_, eighth) => {
    const angle = (eighth * Math.PI) / 4;
    return landAt([at[0] + reach * Math.cos(angle), at[1] + reach * Math.sin(angle)]);
  }).filter((coast) => coast !== null);
  return coasts.find((coast) => legal.includes(coast)) ?? nearest(all, reach) ?? coasts[0] ?? null;
}
