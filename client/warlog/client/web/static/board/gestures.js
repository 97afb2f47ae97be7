import { boundingBox, distanceBetween } from "./geometry.js";

/** @import { Camera } from "./camera.js" */
/** @import { Follower } from "./follower.js" */
/** @import { Point } from "./scene.js" */

const TAP_SLOP = { mouse: 4, finger: 10 }; // how far a tap may slide before it is a drag
const LONG_PRESS_MS = 480;
const STALE_FLICK_MS = 80;
const WHEEL_LINE = 30;

/** Turns fingers, the mouse and the wheel into taps and movements of the camera. */
export class Gestures {
  /** When a pointer last let go. */
  lifted = -Infinity;
  /** Presses before this time do nothing. */
  ignoredUntil = -Infinity;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** Where a press began, while it may still become a tap. @type {Point | null} */
  #press = null;
  #dragging = false;
  /** @type {Point} */
  #velocity = [0, 0];
  #moved = 0;
  #timer = 0;

  /**
   * @param {HTMLElement} surface @param {Camera} camera @param {Follower} follower
   * @param {{ tap(at: Point, secondary: boolean, finger: boolean): void, hover(at: Point | null): void,
   *   press(): void }} on
   */
  constructor(surface, camera, follower, on) {
    this.surface = surface;
    this.camera = camera;
    this.follower = follower;
    this.on = on;
    surface.addEventListener("pointerdown", (event) => this.#down(event));
    surface.addEventListener("pointermove", (event) => this.#move(event));
    surface.addEventListener("pointerup", (event) => this.#up(event));
    surface.addEventListener("pointercancel", (event) => this.#up(event));
    surface.addEventListener("pointerleave", () => on.hover(null));
    surface.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // Otherwise a press would take the focus, open a menu, or on an iPhone zoom the page or raise a loupe.
    for (const type of ["mousedown", "contextmenu", "touchend", "gesturestart"]) {
      surface.addEventListener(type, (event) => event.cancelable && event.preventDefault());
    }
  }

  stop() {
    clearTimeout(this.#timer);
    this.#press = null;
  }

  /** @param {MouseEvent} event @returns {Point} */
  #where(event) {
    const { left, top } = this.surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (performance.now() < this.ignoredUntil) {
      this.lifted = performance.now();
      return;
    }
    this.on.press();
    const at = this.#where(event);
    if (event.isPrimary) this.#pointers.clear();
    this.surface.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, at);
    this.follower.hold();
    this.stop();
    this.#velocity = [0, 0];
    this.#dragging = this.#pointers.size > 1;
    if (this.#dragging) return;
    this.#press = at;
    if (event.pointerType === "mouse") return;
    this.#timer = setTimeout(() => {
      this.#press = null;
      this.on.tap(at, true, true);
    }, LONG_PRESS_MS);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const at = this.#where(event);
    const last = this.#pointers.get(event.pointerId);
    if (!last) return this.on.hover(event.pointerType === "mouse" ? at : null);
    const slop = TAP_SLOP[event.pointerType === "mouse" ? "mouse" : "finger"];
    if (!this.#dragging && distanceBetween(at, last) < slop) return;
    this.stop();
    this.#dragging = true;
    const before = boundingBox([...this.#pointers.values()]);
    const after = boundingBox([...this.#pointers.set(event.pointerId, at).values()]);
    const spread = Math.hypot(after.width, after.height) / Math.hypot(before.width, before.height);
    const viewport = this.camera.zoomed(spread > 0 && spread < Infinity ? spread : 1, [before.x, before.y]);
    const [dx, dy] = [after.x - before.x, after.y - before.y];
    this.camera.jump({ x: viewport.x + dx, y: viewport.y + dy, scale: viewport.scale });
    this.follower.movedByHand();
    const elapsed = Math.max(event.timeStamp - this.#moved, 8);
    this.#velocity = [(this.#velocity[0] + dx / elapsed) / 2, (this.#velocity[1] + dy / elapsed) / 2];
    this.#moved = event.timeStamp;
  }

  /** @param {PointerEvent} event */
  #up(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const [press, finger] = [this.#press, event.pointerType !== "mouse"];
    const flicked = finger && event.timeStamp - this.#moved < STALE_FLICK_MS;
    this.stop();
    this.lifted = performance.now();
    if (this.#pointers.size > 0) {
      this.#velocity = [0, 0];
      return;
    }
    this.follower.release();
    if (event.type === "pointercancel") return;
    if (press) this.on.tap(press, event.button === 2 || event.ctrlKey, finger);
    else if (flicked) this.camera.glide(this.#velocity);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const turn = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE);
    // A pinch on a touchpad comes as small turns with Ctrl held.
    const factor = Math.exp(-turn / (event.ctrlKey ? 100 : 400));
    this.camera.fly(this.camera.zoomed(factor, this.#where(event)));
    this.follower.movedByHand();
  }
}
