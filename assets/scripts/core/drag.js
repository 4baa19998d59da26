// The drag that is under way, be it of a slider or of something in a plot.
import { emit } from "./events.js";

/**
 * @typedef {object} Drag
 * @property {HTMLElement} element The element in the user's hand.
 * @property {boolean} holdsAxes It is true if the plots' axes stay where they are until the drag ends.
 */

/** @type {Drag | null} */
let drag = null;

/** Return the drag that is under way, or null. */
export function currentDrag() {
  return drag;
}

/** @param {Drag} begun */
export function beginDrag(begun) {
  drag = begun;
  emit("grab");
}

function endDrag() {
  if (!drag) return;
  drag = null;
  emit("release");
}

export function startDrags() {
  for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, endDrag);
}
