// What the board is given: a picture once, and then a scene for each moment of the game.

/** @import { LastMove, Outline, Picked } from "schema" */
/** @import { Screen } from "../screen.js" */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {Outline} Picture */
/** @typedef {[from: number, to: number][]} Plan */
/**
 * `byContinent` colours the land by continent, and `follow` keeps other players' moves in view.
 * `lost` is what the viewer has lost since their last turn. `isRerun` holds while moves are shown again quickly.
 * `plan` is the review's moves, in place of a selection. They may branch, and one that goes nowhere only marks its land.
 * @typedef {Pick<Screen, "owners" | "armies" | "sides" | "capitals" | "holders"> & Picked & LastMove &
 *   { byContinent: boolean, follow: boolean, lost: number[], isRerun: boolean, plan: Plan }} Scene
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
  plan: [],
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

/** The source, and then each step of the selected attack or campaign; or all the land of the plan. @param {Scene} scene */
export function routeOf({ source, target, path, plan }) {
  if (source === null) return [...new Set(plan.flat())];
  return [source, ...(path.length > 0 || target === null ? path : [target])];
}

/** Whether there is a selection or a plan, which hides the last move. @param {Scene} scene */
export const hasRoute = ({ source, plan }) => source !== null || plan.length > 0;

/** The land that is numbered, in order. @param {Scene} scene */
export function stepsOf(scene) {
  return scene.plan.length > 0 ? [...new Set(arrowsOf(scene).map(({ to }) => to))] : scene.path;
}

/** Where the route begins, which in a plan may be several places. @param {Scene} scene */
export function startsOf(scene) {
  if (scene.source !== null) return [scene.source];
  const steps = stepsOf(scene);
  return routeOf(scene).filter((territory) => !steps.includes(territory));
}

/** The route and its possible targets. @param {Scene} scene */
export function selectedTerritories(scene) {
  return [...new Set([...routeOf(scene), ...scene.targets.map(({ territory }) => territory)])];
}

/** The arrows to draw: those of the route, or else that of the last move. @param {Scene} scene */
export function arrowsOf(scene) {
  if (scene.plan.length > 0) return scene.plan.flatMap(([from, to]) => (from === to ? [] : [{ from, to }]));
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
  for (const territory of startsOf(scene)) labels[territory] += ", source";
  if (scene.target !== null) labels[scene.target] += ", target";
  for (const [step, territory] of stepsOf(scene).entries()) labels[territory] += `, step ${step + 1}`;
  for (const { territory, tag } of scene.targets) if (tag) labels[territory] += `, ${tag}`;
  for (const territory of scene.legal) labels[territory] += ", can be picked";
  return labels;
}
