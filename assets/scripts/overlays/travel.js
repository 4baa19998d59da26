// The values that a grip can take along one axis.
/** @import { Axis } from "../plots/plotly.js" */
import { clamp } from "../core/numbers.js";
import { onAxis } from "./marker.js";

const SNAP_PX = 5;

/**
 * A grip's way along one axis, as figures/grips.py gives it.
 * @typedef {object} Travel
 * @property {number} low
 * @property {number} high
 * @property {number} step The step of an arrow key.
 * @property {boolean} [apart] It is true if the grip must not reach either end.
 * @property {number[]} [snaps] The values that attract it.
 */

/**
 * Return a number without the rounding errors in its last digits.
 * @param {number} value
 */
function tidy(value) {
  return Number(value.toPrecision(10));
}

/**
 * Return the value at a pixel, with no more digits than a pixel or two can tell, and the unit of its last digit.
 * @param {Axis} axis
 * @param {number} pixel
 */
export function roundValueAt(axis, pixel) {
  const [exact, nearby] = [0, 3].map((shift) => axis.valueAt(onAxis(axis, pixel) + shift));
  const unit = 10 ** Math.floor(Math.log10(Math.abs(nearby - exact)));
  return { value: tidy(Math.round(exact / unit) * unit), unit };
}

/**
 * Return the allowed value that is nearest to the wanted one, or the `old` one if there is no room.
 * @param {Travel} travel
 * @param {number} wanted
 * @param {number} unit The distance to keep from the ends, if the grip must not reach them.
 * @param {number} old
 */
function allowed({ low, high, apart }, wanted, unit, old) {
  const gap = apart ? unit : 0;
  const value = tidy(clamp(wanted, low + gap, high - gap));
  return apart && (value <= low || value >= high) ? old : value;
}

/**
 * Return the value of a grip that has been dragged to a pixel.
 * @param {Travel} travel
 * @param {Axis} axis
 * @param {number} pixel
 * @param {number} old
 */
export function afterDrag(travel, axis, pixel, old) {
  const { value, unit } = roundValueAt(axis, pixel);
  const snap = travel.snaps?.find((each) => Math.abs(axis.pixelOf(each) - pixel) < SNAP_PX);
  return allowed(travel, snap ?? value, unit, old);
}

/**
 * Return the value of a grip after so many steps of an arrow key, which are negative for the way down.
 * @param {Travel} travel
 * @param {Axis} axis
 * @param {number} steps
 * @param {number} old
 */
export function afterSteps(travel, axis, steps, old) {
  const value = axis.isLog ? Number((old * 1.12 ** steps).toPrecision(2)) : old + steps * travel.step;
  return allowed(travel, Math.abs(value) < 1e-9 * travel.step ? 0 : value, travel.step, old);
}
