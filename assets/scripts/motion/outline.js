// The boundary and the windows between prototypes in a plane. `outline` in figures/section.py has the reasoning.

/** @typedef {number[]} Pair The two coordinates of a point in the plane. */

/**
 * A convex part of the plane.
 * @typedef {object} Cut
 * @property {number[][]} sides Each is [near, far, slack], and stands for the half-plane in which the prototype `near`
 *   is nearer than `far`, widened by `slack` times the window's half width.
 * @property {boolean} edge It is true if only the line along the first side is meant.
 */

/** This parts two pieces of one trace. */
export const GAP = [Number.NaN, Number.NaN];

/**
 * Return the coordinates of a trace through these points.
 * @param {Pair[]} points
 */
export function through(points) {
  return { x: points.map(([x]) => x), y: points.map(([, y]) => y) };
}

/**
 * Return the part of a convex polygon where `excessAt` is at most 0.
 * @param {Pair[]} corners
 * @param {(corner: Pair) => number} excessAt It must be linear.
 * @param {boolean} onlyEdge If it is true, only the ends of the new edge are returned.
 */
function clipped(corners, excessAt, onlyEdge) {
  /** @type {Pair[]} */
  const kept = [];
  corners.forEach((corner, index) => {
    const previous = corners[(index || corners.length) - 1];
    const isInside = excessAt(corner) <= 0;
    const wasInside = excessAt(previous) <= 0;
    if (isInside !== wasInside) {
      const share = excessAt(corner) / (excessAt(corner) - excessAt(previous));
      kept.push(corner.map((value, axis) => value + share * (previous[axis] - value)));
    }
    if (isInside && !onlyEdge) kept.push(corner);
  });
  return kept;
}

/**
 * Return the coordinates of a trace that runs around each of the cuts.
 * @param {Cut[]} cuts
 * @param {Pair[]} points The prototypes' projections on the plane.
 * @param {number[]} lengths The prototypes' squared lengths.
 * @param {number} halfWidth
 * @param {number} reach The plane ends so far from the origin along each axis.
 */
export function outline(cuts, points, lengths, halfWidth, reach) {
  const corners = cuts.flatMap(({ sides, edge }) => {
    let shape = [
      [-reach, -reach],
      [reach, -reach],
      [reach, reach],
      [-reach, reach],
    ];
    sides.forEach(([near, far, slack], index) => {
      const [a, b] = [0, 1].map((axis) => 2 * (points[far][axis] - points[near][axis]));
      const offset = lengths[near] - lengths[far] - slack * halfWidth;
      shape = clipped(shape, ([x, y]) => a * x + b * y + offset, edge && index === 0);
    });
    return shape.length ? [...shape, shape[0], GAP] : [];
  });
  return through(corners);
}
