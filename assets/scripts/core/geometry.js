// Points and rectangles, in pixels.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Rectangle */

/**
 * @param {Point} one
 * @param {Point} other
 */
export function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

/**
 * Return the distance between the nearest points of two rectangles, which is 0 if they touch.
 * @param {Rectangle} one
 * @param {Rectangle} other
 */
export function gapBetween(one, other) {
  const across = Math.max(one.left - other.right, other.left - one.right, 0);
  const down = Math.max(one.top - other.bottom, other.top - one.bottom, 0);
  return Math.hypot(across, down);
}

/**
 * Return how far the pointer is from a rectangle, which is 0 within it.
 * @param {Rectangle} rectangle
 * @param {{clientX: number, clientY: number}} pointer
 */
export function gapToPointer(rectangle, { clientX: x, clientY: y }) {
  return gapBetween(rectangle, { left: x, right: x, top: y, bottom: y });
}

/**
 * Return the area that two rectangles share.
 * @param {Rectangle} one
 * @param {Rectangle} other
 */
export function overlap(one, other) {
  const width = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const height = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return Math.max(width, 0) * Math.max(height, 0);
}

/**
 * Return the first of the candidates for which `cost` is least.
 * @template Candidate
 * @param {Candidate[]} candidates
 * @param {(candidate: Candidate) => number} cost
 * @returns {Candidate}
 */
export function cheapest(candidates, cost) {
  const costs = candidates.map(cost);
  return candidates[Math.max(costs.indexOf(Math.min(...costs)), 0)];
}
