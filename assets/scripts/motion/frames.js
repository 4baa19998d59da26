// Figures whose traces change with the player: see `frames` in figures/online/moment.py.
/** @import { Fields, Figure } from "../core/types.js" */
/** @import { Clock } from "../player/clock.js" */
import { numbersOf, range } from "../core/numbers.js";

/**
 * @param {Figure} figure
 * @param {Fields} frames
 * @param {Clock} clock
 */
export function moveFrames({ data }, { times, changes }, clock) {
  if (!clock.isBeforeEnd) return;
  const { read } = clock.moment(numbersOf(times));
  for (const { trace, key, values, shape } of changes) {
    const [rows, columns] = shape;
    const entry = (/** @type {number} */ index) => read(numbersOf(values), index);
    const row = (/** @type {number} */ index) => range(columns).map((column) => entry(index * columns + column));
    data[trace][key] = columns ? range(rows).map(row) : range(rows).map(entry);
  }
}
