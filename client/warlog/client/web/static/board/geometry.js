/** @import { Point } from "./scene.js" */

/** @typedef {{ x: number, y: number, width: number, height: number }} Box x and y are its centre. */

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

/** The control point of a curve that bows upwards. @param {Point} from @param {Point} to @returns {Point} */
export function bowOf([a, b], [c, d]) {
  const bend = c < a ? -0.16 : 0.16;
  return [(a + c) / 2 + (d - b) * bend, (b + d) / 2 - (c - a) * bend];
}

/** A triangle for SVG or a canvas. @param {Point} from @param {Point} tip @param {number} length */
export function arrowhead(from, tip, length) {
  const [dx, dy] = tip.map((end, axis) => ((from[axis] - end) * length) / (distanceBetween(from, tip) || 1));
  return `M${tip}l${dx + dy * 0.6},${dy - dx * 0.6} ${-dy * 1.2},${dx * 1.2}z`;
}
