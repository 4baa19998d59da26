// What grips and handles share: an element over a plot that stands at a point of its data, and can be dragged.
/** @import { Point } from "../core/geometry.js" */
/** @import { Plot } from "../plots/plot.js" */
/** @import { Axis } from "../plots/plotly.js" */
import { beginDrag, currentDrag } from "../core/drag.js";
import { distance } from "../core/geometry.js";
import { clamp } from "../core/numbers.js";
import { axesOf } from "../plots/plotly.js";

/** For each arrow key, the index of the axis along which it moves, and its direction. */
export const ARROWS = new Map([
  ["ArrowLeft", { index: 0, sign: -1 }],
  ["ArrowRight", { index: 0, sign: 1 }],
  ["ArrowUp", { index: 1, sign: 1 }],
  ["ArrowDown", { index: 1, sign: -1 }],
]);

/**
 * Return the axes of a plot that is known to have them.
 * @param {Plot} plot
 */
export function axesOfPlot(plot) {
  return /** @type {[Axis, Axis]} */ (axesOf(plot.element));
}

/**
 * Return the pixel on an axis that is nearest to this one.
 * @param {Axis} axis
 * @param {number} pixel
 */
export function onAxis(axis, pixel) {
  return clamp(pixel, axis.start, axis.start + axis.length);
}

/**
 * Return where the pointer is in a plot.
 * @param {Plot} plot
 * @param {MouseEvent} event
 * @returns {Point}
 */
export function pointerOn(plot, { clientX, clientY }) {
  const { left, top } = plot.overlay.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

export class Marker {
  /** Its two values in the plot's data. */
  at = [0, 0];
  /** @type {Point} The way from its centre to the pointer that holds it. */
  #offset = { x: 0, y: 0 };

  /**
   * @param {Plot} plot
   * @param {HTMLElement} element
   */
  constructor(plot, element) {
    this.plot = plot;
    this.element = plot.overlay.appendChild(element);
  }

  /** Return its place in pixels, which may lie beyond the axes. @returns {Point} */
  get pixel() {
    const [across, up] = axesOfPlot(this.plot);
    return { x: across.pixelOf(this.at[0]), y: up.pixelOf(this.at[1]) };
  }

  get isInHand() {
    return currentDrag()?.element === this.element;
  }

  /** Move the element to its values. Beyond the axes it is hidden, unless it is in use: then it waits at the edge. */
  place() {
    const [across, up] = axesOfPlot(this.plot);
    const { pixel } = this;
    const shown = { x: onAxis(across, pixel.x), y: onAxis(up, pixel.y) };
    this.element.hidden = !(distance(shown, pixel) <= 2) && this.element !== document.activeElement;
    Object.assign(this.element.style, { left: `${shown.x}px`, top: `${shown.y}px` });
  }

  /**
   * Begin to drag it.
   * @param {PointerEvent} event
   */
  pickUp(event) {
    const pointer = pointerOn(this.plot, event);
    this.#offset = { x: pointer.x - this.pixel.x, y: pointer.y - this.pixel.y };
    event.preventDefault();
    this.element.focus({ preventScroll: true, focusVisible: false });
    this.element.setPointerCapture(event.pointerId);
    beginDrag({ element: this.element, holdsAxes: true });
  }

  /**
   * Return the pixel on each axis to which the pointer has dragged its centre.
   * @param {PointerEvent} event
   */
  draggedTo(event) {
    const { x, y } = pointerOn(this.plot, event);
    return [x - this.#offset.x, y - this.#offset.y];
  }
}
