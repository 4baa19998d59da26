// What has changed between two figures, and whether a sketch can show it. A sketch draws only what has moved.
/** @import { Fields, Figure } from "../core/types.js" */

/** The kinds of trace that can be sketched, and the keys in which one may differ from its predecessor. */
const MOVING_KEYS = new Map([
  ["scatter", ["x", "y", "text", "textposition", "marker", "customdata", "hovertemplate", "name", "meta"]],
  // The ticks of a colour bar hold still like those of an axis, until the plot is drawn in full.
  ["contour", ["x", "y", "z", "zmin", "zmax", "contours", "colorbar"]],
]);
/** The keys of a trace that a legend shows. */
const IN_A_LEGEND = ["name", "marker"];
const PLACE_OF_A_NOTE = ["x", "y"];

/**
 * Return whether two JSON values, or arrays of numbers, are equal.
 * @param {any} one
 * @param {any} other
 * @returns {boolean}
 */
export function areEqual(one, other) {
  if (Object.is(one, other)) return true;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => areEqual(one[key], other[key]));
}

/**
 * @param {Fields} before
 * @param {Fields} after
 */
function changedKeys(before, after) {
  return Object.keys({ ...before, ...after }).filter((key) => !areEqual(before[key], after[key]));
}

/**
 * Plotly has no element for a trace without points, so its coming and going takes a full drawing.
 * @param {Fields} trace
 */
function isDrawn({ x, visible = true }) {
  return visible === true && (x?.bdata ?? x)?.length > 0;
}

/**
 * Return the indices of the traces that have moved, or null if one has changed in another way.
 * @param {Fields[]} before
 * @param {Fields[]} after
 * @param {boolean} hasLegend
 */
function movedTraces(before, after, hasLegend) {
  if (before.length !== after.length) return null;
  const moved = [];
  for (const [index, trace] of after.entries()) {
    const movingKeys = MOVING_KEYS.get(trace.type);
    const changed = changedKeys(before[index], trace);
    if (!movingKeys || isDrawn(trace) !== isDrawn(before[index])) return null;
    if (!changed.every((key) => movingKeys.includes(key))) return null;
    if (hasLegend && trace.showlegend !== false && changed.some((key) => IN_A_LEGEND.includes(key))) return null;
    if (changed.length && isDrawn(trace)) moved.push(index);
  }
  return moved;
}

/**
 * Plotly has no element for a note whose point lies beyond an axis.
 * @param {Fields} note
 * @param {Fields} layout
 */
function isWithinAxes(note, layout) {
  return PLACE_OF_A_NOTE.every((name) => {
    const range = layout[`${name}axis`]?.range;
    return !range || note[`${name}ref`] === "paper" || (range[0] <= note[name] && note[name] <= range[1]);
  });
}

/**
 * Return whether a note has at most moved, without crossing an end of an axis.
 * @param {Fields} before
 * @param {Fields} after
 * @param {Fields} layout
 */
function hasOnlyMoved(before, after, layout) {
  const isPlace = (/** @type {string} */ key) => PLACE_OF_A_NOTE.includes(key) && key in before && key in after;
  return changedKeys(before, after).every(isPlace) && isWithinAxes(before, layout) === isWithinAxes(after, layout);
}

/**
 * Return the indices of the traces that have moved from one figure to the next, or null if its structure has changed.
 * Its notes may have moved too.
 * @param {Figure} before
 * @param {Figure} after
 */
export function tracesMovedBetween(before, after) {
  const { meta: _before, annotations: notesBefore = [], ...frameBefore } = before.layout;
  const { meta: _after, annotations: notesAfter = [], ...frameAfter } = after.layout;
  if (!areEqual(frameBefore, frameAfter) || notesBefore.length !== notesAfter.length) return null;
  for (const [index, note] of notesAfter.entries()) {
    if (!hasOnlyMoved(notesBefore[index], note, frameAfter)) return null;
  }
  return movedTraces(before.data, after.data, Boolean(frameAfter.showlegend));
}
