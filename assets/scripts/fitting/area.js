// Which parts of the area between a plot's axes are taken. Pixels count from its top left corner.
/** @import { Point } from "../core/geometry.js" */
import { distance } from "../core/geometry.js";
import { range } from "../core/numbers.js";

/** The side of the squares that are taken or free as a whole, in pixels. */
export const CELL = 2;

/** @typedef {Point & {width: number, height: number}} Box A rectangle, given by its centre and its size. */

/**
 * Return the numbers from `from` up to `to`, a `step` apart.
 * @param {number} from
 * @param {number} to
 * @param {number} step
 */
export function steps(from, to, step) {
  return range(Math.floor((to - from) / step) + 1).map((index) => from + index * step);
}

export class Area {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    this.rows = steps(0, height, CELL).map(() => new Uint8Array(width / CELL + 1));
  }

  /** @param {Box} box */
  #cellsOf({ x, y, width, height }) {
    const first = (/** @type {number} */ edge) => Math.max(Math.floor(edge / CELL), 0);
    const beyond = (/** @type {number} */ edge) => Math.max(Math.floor(edge / CELL) + 1, 0);
    const rows = this.rows.slice(first(y - height / 2), beyond(y + height / 2));
    return rows.map((row) => row.subarray(first(x - width / 2), beyond(x + width / 2)));
  }

  /** @param {Box} box */
  take(box) {
    for (const row of this.#cellsOf(box)) row.fill(1);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} width
   */
  takeLine(from, to, width) {
    // A line may run far beyond the area, so only the part inside is walked. These are shares of its length.
    let begin = 0;
    let end = 1;
    for (const [start, stop, size] of [
      [from.x, to.x, this.width],
      [from.y, to.y, this.height],
    ]) {
      const atEdges = [0, size].map((edge) => (edge - start) / (stop - start || 1e-9));
      begin = Math.max(begin, Math.min(...atEdges));
      end = Math.min(end, Math.max(...atEdges));
    }
    if (!(begin <= end)) return;
    for (const share of [...steps(begin, end, CELL / (distance(from, to) || CELL)), end]) {
      this.take({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y), width, height: width });
    }
  }

  /**
   * Return whether a box or a point lies wholly within the area.
   * @param {Point & Partial<Box>} box
   */
  holds({ x, y, width = 0, height = 0 }) {
    return x >= width / 2 && x + width / 2 <= this.width && y >= height / 2 && y + height / 2 <= this.height;
  }

  /** @param {Box} box */
  isClear(box) {
    return this.holds(box) && !this.#cellsOf(box).some((row) => row.includes(1));
  }
}
