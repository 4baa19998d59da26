// How a slider's positions stand for values.
/** @import { Fields } from "../core/types.js" */
import { dataOf } from "../core/dom.js";
import { cheapest } from "../core/geometry.js";
import { clamp, range } from "../core/numbers.js";

/** @typedef {number | null} Value A slider's value. Null is no value, which is shown as ∞. */

/**
 * @typedef {object} Scale
 * @property {{min: number, max: number, step: number}} track The positions, as a range input takes them.
 * @property {(position: number) => Value} valueAt
 * @property {(value: Value) => number} positionOf
 * @property {boolean} rescales It is true if the plots' axes follow a drag.
 */

/**
 * Return the stops of a logarithmic slider, which may have one more at each end, for 0 and for no value.
 * @param {Fields} spec
 * @returns {Value[]}
 */
function logarithmicStops({ slider: [low, high], positions, whole, zero, unlimited }) {
  const span = Math.log(high / low);
  // These are as few digits as keep most neighbouring positions apart.
  const digits = Math.max(2, Math.ceil(Math.log10(positions / span)));
  const values = range(positions + 1).map((position) => {
    const value = clamp(Number((low * Math.exp((span * position) / positions)).toPrecision(digits)), low, high);
    return whole ? Math.round(value) : value;
  });
  /** @type {Value[]} */
  const stops = [...new Set(values)];
  if (zero) stops.unshift(0);
  if (unlimited) stops.push(null);
  return stops;
}

/**
 * @param {Value} stop
 * @param {Value} value
 */
function logDistance(stop, value) {
  if (stop === value) return 0;
  const ratio = stop && value ? stop / value : 0;
  return ratio > 0 ? Math.abs(Math.log(ratio)) : Infinity;
}

/**
 * Return the scale that a slider's `data-scale` describes: see `controls.slider`. A saved file gives its own `stops`,
 * and shows no value that is not one of them.
 * @param {Fields} spec
 * @returns {Scale}
 */
export function scaleFrom(spec) {
  const { slider, step, rescales } = spec;
  if (step && !spec.stops) {
    return { track: { min: slider[0], max: slider[1], step }, valueAt: Number, positionOf: Number, rescales };
  }
  /** @type {Value[]} */
  const stops = spec.stops ?? logarithmicStops(spec);
  return {
    track: { min: 0, max: stops.length - 1, step: 1 },
    valueAt: (position) => stops[position],
    positionOf: (value) => cheapest(range(stops.length), (position) => logDistance(stops[position], value)),
    rescales,
  };
}

/** @type {WeakMap<HTMLInputElement, Scale>} */
const scales = new WeakMap();

/** @param {HTMLInputElement} slider */
export function hasScale(slider) {
  return scales.has(slider);
}

/**
 * Return a slider's scale. The first call gives the slider its track.
 * @param {HTMLInputElement} slider
 */
export function scaleOf(slider) {
  let scale = scales.get(slider);
  if (!scale) {
    scale = scaleFrom(JSON.parse(dataOf(slider, "scale")));
    scales.set(slider, scale);
    Object.assign(slider, scale.track);
  }
  return scale;
}

/**
 * Colour a slider's track up to its thumb.
 * @param {HTMLInputElement} slider
 */
export function fillTrack({ style, value, min, max }) {
  style.setProperty("--filled", String((Number(value) - Number(min)) / (Number(max) - Number(min))));
}
