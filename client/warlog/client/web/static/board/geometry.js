/** @import { Point } from "./scene.js" */

/** @typedef {{ x: number, y: number, width: number, height: number }} Box x and y are its centre. */

const CURVE_STEPS = 60;

/** @param {number} value @param {number} least @param {number} most */
export function clamped(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** @param {Point} a @param {Point} b */
export function distanceBetween(a, b) {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
}

/** Zero inside the box. @param {Box} box @param {Point} point */
export function distanceToBox(box, [x, y]) {
  const across = Math.max(Math.abs(x - box.x) - box.width / 2, 0);
  return Math.hypot(across, Math.max(Math.abs(y - box.y) - box.height / 2, 0));
}

/** @param {Point[]} points @returns {Box} */
export function boundingBox(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

/**
 * A curve that bows upwards, or downwards if `bend` is negative.
 * @param {Point} from @param {Point} to @param {number} bend @returns {Point[]}
 */
export function bowedCurve([a, b], [c, d], bend = 0.16) {
  const up = c < a ? -bend : bend;
  return Array.from({ length: CURVE_STEPS + 1 }, (_, step) => {
    const along = step / CURVE_STEPS;
    const aside = 2 * along * (1 - along) * up;
    return [a + (c - a) * along + (d - b) * aside, b + (d - b) * along - (c - a) * aside];
  });
}

/** Its corners, and points between them at most `gap` apart. @param {Point[]} line @param {number} gap */
export function pointsAlong(line, gap) {
  return line.flatMap(([x, y], corner) => {
    const next = line[corner + 1] ?? [x, y];
    const length = Math.ceil(distanceBetween([x, y], next) / gap) || 1;
    return Array.from(
      { length },
      (_, step) =>
        /** @type {Point} */ ([x + ((next[0] - x) * step) / length, y + ((next[1] - y) * step) / length]),
    );
  });
}

/** From `most` down to its negative. @param {number} most @param {number} step */
export function steps(most, step) {
  return Array.from({ length: Math.round((2 * most) / step) + 1 }, (_, count) => most - count * step);
}

/** A triangle for SVG or a canvas. @param {Point} from @param {Point} tip @param {number} length */
export function arrowhead(from, tip, length) {
  const [dx, dy] = tip.map((end, axis) => ((from[axis] - end) * length) / (distanceBetween(from, tip) || 1));
  return `M${tip}l${dx + dy * 0.6},${dy - dx * 0.6} ${-dy * 1.2},${dx * 1.2}z`;
}

/** Lines for SVG or a canvas. @param {Point[][]} runs */
export function pathOf(runs) {
  return runs.map((run) => `M${run.join(" ")}`).join("");
}
