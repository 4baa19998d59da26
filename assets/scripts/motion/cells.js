// The cells of prototypes in a plane, with their edges and the window. figures/points/cells.py has the reasoning.
/** @import { Pair } from "./outline.js" */
import { clamp, range } from "../core/numbers.js";
import { GAP } from "./outline.js";

/** @typedef {number[]} HalfPlane It is [a, b, c], and holds the points with ax + by ≤ c. (a, b) has the length 1. */
/** @typedef {{index: number, start: Pair, end: Pair, angle: number}} Side The edge that a half-plane gives a shape. */

const SQUARE = [
  [1, 0, 1],
  [0, 1, 1],
  [-1, 0, 1],
  [0, -1, 1],
];
const EVERYWHERE = 2;
const NOWHERE = -2;
const TINY = 1e-11;

/**
 * Return the sides of the part of the square that lies in all these half-planes.
 * @param {HalfPlane[]} halfPlanes
 * @returns {Side[]}
 */
function shapeIn(halfPlanes) {
  const all = [...halfPlanes, ...SQUARE];
  return all.flatMap(([a, b, c], index) => {
    let first = -Infinity;
    let last = Infinity;
    for (const other of all) {
      const slope = a * other[1] - b * other[0];
      const room = other[2] - c * (a * other[0] + b * other[1]);
      if (slope > TINY) last = Math.min(last, room / slope);
      else if (slope < -TINY) first = Math.max(first, room / slope);
      else if (room < -TINY) return [];
      if (last - first <= TINY) return [];
    }
    const [start, end] = [first, last].map((along) => [a * c - along * b, b * c + along * a]);
    return [{ index, start, end, angle: Math.atan2(b, a) }];
  });
}

/** Each method returns the points of one trace, with a gap after each piece. */
export class Cells {
  #square;
  #w;
  #metric;
  #sides;
  #cells;

  /**
   * @param {Pair[]} w The prototypes.
   * @param {{x: number, y: number, reach: number}} square
   * @param {number[]} metric The four entries of the matrix by which distances are measured.
   */
  constructor(w, square, metric = [1, 0, 0, 1]) {
    this.#metric = metric;
    this.#square = square;
    this.#w = w.map(([x, y]) => [(x - square.x) / square.reach, (y - square.y) / square.reach]);
    this.#sides = range(w.length).map((S) => range(w.length).map((T) => this.#nearer(S, T)));
    this.#cells = this.#sides.map(shapeIn);
  }

  /**
   * Return the half-plane in which d_near − d_far ≤ slack.
   * @param {number} near
   * @param {number} far
   * @returns {HalfPlane}
   */
  #nearer(near, far, slack = 0) {
    const [x0, y0] = this.#w[near];
    const [x1, y1] = this.#w[far];
    const [x, y] = [0, 2].map((row) => this.#metric[row] * (x1 - x0) + this.#metric[row + 1] * (y1 - y0));
    const length = Math.sqrt(x ** 2 + y ** 2);
    const holdsInATie = slack === 0 ? near <= far : slack > 0;
    if (length < TINY) return [1, 0, holdsInATie ? EVERYWHERE : NOWHERE];
    const a = x / length;
    const b = y / length;
    const offset = (a * (x0 + x1) + b * (y0 + y1)) / 2 + slack / (2 * length * this.#square.reach ** 2);
    return [a, b, clamp(offset, NOWHERE, EVERYWHERE)];
  }

  /** @param {Pair[]} line */
  #piece(line) {
    const { x, y, reach } = this.#square;
    return [...line.map((point) => [x + reach * point[0], y + reach * point[1]]), GAP];
  }

  /** @param {Side[]} shape */
  #outline(shape, clockwise = false) {
    if (!shape.length) return [];
    const corners = [...shape].sort((one, other) => one.angle - other.angle).map(({ start }) => start);
    corners.push(corners[0]);
    return this.#piece(clockwise ? corners.reverse() : corners);
  }

  /**
   * Return each prototype S with each side that it shares with a prototype of the same label, or else of another.
   * @param {number[]} labels
   * @param {boolean} alike
   */
  #neighbours(labels, alike) {
    return this.#cells.flatMap((sides, S) =>
      sides
        .filter(({ index }) => this.#cells[index]?.length && (labels[S] === labels[index]) === alike)
        .map((side) => ({ S, T: side.index, side })),
    );
  }

  /** @param {number[]} members */
  areas(members) {
    return members.flatMap((S) => this.#outline(this.#cells[S]));
  }

  /** @param {number[]} labels */
  edges(labels, alike = false) {
    return this.#neighbours(labels, alike).flatMap(({ S, T, side }) =>
      S < T ? this.#piece([side.start, side.end]) : [],
    );
  }

  /**
   * @param {number[]} labels
   * @param {number} halfWidth
   */
  window(labels, halfWidth) {
    if (!halfWidth) return [];
    const holes = this.#sides.map((sides, S) =>
      shapeIn(sides.map((side, T) => (labels[S] === labels[T] ? side : this.#nearer(S, T, -halfWidth)))),
    );
    return [...this.#outline(shapeIn([])), ...holes.flatMap((hole) => this.#outline(hole, true))];
  }

  /**
   * @param {number[]} labels
   * @param {number} halfWidth
   */
  windowOfPairs(labels, halfWidth) {
    if (!halfWidth) return [];
    return this.#neighbours(labels, false).flatMap(({ S, T }) => {
      const sides = [...this.#sides[T]];
      sides[S] = this.#sides[S][T];
      sides[T] = this.#nearer(T, S, halfWidth);
      return this.#outline(shapeIn(sides));
    });
  }
}
