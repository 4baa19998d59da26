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
const MOVING_KEYS_OF_NOTES = ["x", "y", "text"];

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
function isEmpty({ x }) {
  return !(x?.bdata ?? x)?.length;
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
    if (!movingKeys || isEmpty(trace) !== isEmpty(before[index])) return null;
    if (!changed.every((key) => movingKeys.includes(key))) return null;
    if (hasLegend && trace.showlegend !== false && changed.some((key) => IN_A_LEGEND.includes(key))) return null;
    if (changed.length) moved.push(index);
  }
  return moved;
}

/**
 * Return the new keys of each note that has moved, by its index, or null if one has changed in another way.
 * @param {Fields[]} before
 * @param {Fields[]} after
 */
function movedNotes(before, after) {
  if (before.length !== after.length) return null;
  /** @type {Map<number, Fields>} */
  const moved = new Map();
  for (const [index, note] of after.entries()) {
    const changed = changedKeys(before[index], note);
    if (!changed.every((key) => MOVING_KEYS_OF_NOTES.includes(key) && key in note)) return null;
    if (changed.length) moved.set(index, Object.fromEntries(changed.map((key) => [key, note[key]])));
  }
  return moved;
}

/** @typedef {{traces: number[], notes: Map<number, Fields>}} Moves */

/**
 * Return what has moved from one figure to the next, or null if its structure has changed.
 * @param {Figure} before
 * @param {Figure} after
 * @returns {Moves | null}
 */
export function movesBetween(before, after) {
  const { meta: _before, annotations: notesBefore = [], ...frameBefore } = before.layout;
  const { meta: _after, annotations: notesAfter = [], ...frameAfter } = after.layout;
  if (!areEqual(frameBefore, frameAfter)) return null;
  const traces = movedTraces(before.data, after.data, Boolean(frameAfter.showlegend));
  const notes = movedNotes(notesBefore, notesAfter);
  return traces && notes ? { traces, notes } : null;
}

/**
 * Return the moves of two steps as one.
 * @param {Moves} first
 * @param {Moves} second
 * @returns {Moves}
 */
export function joined(first, second) {
  const notes = new Map(first.notes);
  for (const [index, keys] of second.notes) notes.set(index, { ...notes.get(index), ...keys });
  return { traces: [...new Set([...first.traces, ...second.traces])], notes };
}
