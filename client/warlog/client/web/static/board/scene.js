// What the board is given: a picture once, and then a scene for each moment of the game.

/** @import { LastMove, Outline, Picked } from "schema" */
/** @import { Screen } from "../screen.js" */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {Outline} Picture */
/**
 * `byContinent` colours the land by continent, and `follow` keeps other players' moves in view.
 * `lost` is what the viewer has lost since their last turn. `isRerun` holds while moves are shown again quickly.
 * @typedef {Pick<Screen, "owners" | "armies" | "sides" | "capitals" | "holders"> & Picked & LastMove &
 *   { byContinent: boolean, follow: boolean, lost: number[], isRerun: boolean }} Scene
 */

/** @type {Scene} */
export const BLANK_SCENE = {
  owners: [],
  armies: [],
  sides: [],
  legal: [],
  source: null,
  target: null,
  targets: [],
  path: [],
  flash: [],
  move: -1,
  capitals: [],
  holders: [],
  byContinent: false,
  follow: false,
  lost: [],
  isRerun: false,
};

/** @param {Scene} scene @param {number} territory */
export function sideOn(scene, territory) {
  const owner = scene.owners[territory] ?? null;
  return owner === null ? null : scene.sides[owner];
}

/** The source, and then each step of the selected attack or campaign. @param {Scene} scene */
export function routeOf({ source, target, path }) {
  if (source === null) return [];
  return [source, ...(path.length > 0 || target === null ? path : [target])];
}

/** The route and its possible targets. @param {Scene} scene */
export function selectedTerritories(scene) {
  return [...new Set([...routeOf(scene), ...scene.targets.map(({ territory }) => territory)])];
}

/** The arrows to draw: those of the route, or else that of the last move. @param {Scene} scene */
export function arrowsOf(scene) {
  const stops = scene.source === null ? scene.flash : routeOf(scene);
  return stops.slice(1).map((to, step) => ({ from: stops[step], to }));
}

/** What a screen reader says of each territory. @param {Picture} picture @param {Scene} scene */
export function ariaLabels(picture, scene) {
  const labels = picture.territories.map(({ name }, territory) => {
    const armies = scene.armies[territory] ?? null;
    const count = `${armies ?? "unknown"} ${armies === 1 ? "army" : "armies"}`;
    return `${name}, ${sideOn(scene, territory)?.name ?? "unknown owner"}, ${count}`;
  });
  for (const territory of scene.capitals) labels[territory] += ", capital";
  for (const territory of scene.lost) labels[territory] += ", lost since your last turn";
  if (scene.source !== null) labels[scene.source] += ", source";
  if (scene.target !== null) labels[scene.target] += ", target";
  for (const [step, territory] of scene.path.entries()) labels[territory] += `, step ${step + 1}`;
  for (const { territory, tag } of scene.targets) if (tag) labels[territory] += `, ${tag}`;
  for (const territory of scene.legal) labels[territory] += ", can be picked";
  return labels;
}
