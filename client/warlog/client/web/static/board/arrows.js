import { arrowhead, bowedCurve, distanceBetween, distanceToBox } from "./geometry.js";
import { BOARD_INK } from "./palette.js";

/** @import { Box } from "./geometry.js" */

/** A curve from the middle of one badge to the edge of another. @param {Box} start @param {Box} end */
export function arrowCurve(start, end) {
  return bowedCurve([start.x, start.y], [end.x, end.y]).filter((point) => distanceToBox(end, point) > 0);
}

/**
 * @param {CanvasRenderingContext2D} context @param {Box} start @param {Box} end
 * @param {number} width @param {number} grown How much of it to draw, from 0 to 1.
 */
export function drawArrow(context, start, end, width, grown) {
  const curve = arrowCurve(start, end);
  const points = curve.slice(0, Math.max(2, Math.ceil(curve.length * grown)));
  if (points.length < 2) return;
  const [tip, length] = [points[points.length - 1], 3.2 * width];
  const behind = points.filter((point) => distanceBetween(point, tip) > 0.7 * length);
  const neck = behind[behind.length - 1];
  const shaft = new Path2D(`M${[...behind, neck ?? tip].join(" ")}`);
  const head = new Path2D(arrowhead(neck ?? points[0], tip, length));
  for (const [colour, rim] of /** @type {const} */ ([
    [BOARD_INK, 3],
    ["#fff", 0],
  ])) {
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width + rim });
    context.stroke(shaft);
    context.lineWidth = 1 + rim;
    context.stroke(head);
    context.fill(head);
  }
}
