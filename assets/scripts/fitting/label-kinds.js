// The places that each kind of label may take. `figures/labels.py` says what the three kinds are.
/** @import { Point } from "../core/geometry.js" */
/** @import { Fields } from "../core/types.js" */
/** @import { Area, Box } from "./area.js" */
/** @import { Font } from "./words.js" */
import { distance } from "../core/geometry.js";
import { CELL, steps } from "./area.js";
import { ruler } from "./words.js";

/** @typedef {{text: string, font: Font, width: number, height: number}} Wording One way to set a label's words. */
/** @typedef {Wording & Box & {textangle?: number, tip?: Point}} Spot A wording in a place, perhaps with a pointer. */

/**
 * @typedef {object} Places
 * @property {(wordings: Wording[]) => Iterable<Spot>} spots The label's own places, from the best.
 * @property {Point[]} tips The points at which it might point from further off.
 * @property {(spot: Spot) => boolean} [allows]
 */

/** The directions from a point to its label, from the best. */
const AROUND = [
  [1, 1],
  [-1, -1],
  [1, -1],
  [-1, 1],
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
];

/**
 * @param {Point} point
 * @param {Wording} wording
 * @param {number} gap The distance from the point, in units of the type's size.
 * @returns {Spot[]}
 */
function spotsAround(point, wording, gap) {
  return AROUND.map(([across, down]) => {
    const reach = gap * wording.font.size * (across && down ? 0.7 : 1);
    const x = point.x + across * (reach + wording.width / 2);
    const y = point.y + down * (reach + wording.height / 2);
    return { ...wording, x, y };
  });
}

/**
 * Yield the spots from which a label can point at one of the tips, from the nearest.
 * @param {Point[]} tips
 * @param {Wording[]} wordings
 * @returns {Iterable<Spot>}
 */
export function* spotsPointingAt(tips, wordings) {
  for (const gap of [1.2, 2.4, 4]) {
    for (const wording of wordings) {
      for (const tip of tips) yield* spotsAround(tip, wording, gap).map((spot) => ({ ...spot, tip }));
    }
  }
}

/**
 * @param {Fields} _note
 * @param {Point} at
 * @returns {Places}
 */
function beside(_note, at) {
  return { tips: [at], spots: ([wording]) => [0.5, 0.8, 1.1].flatMap((gap) => spotsAround(at, wording, gap)) };
}

/**
 * @param {Fields} note
 * @param {Point} at
 * @param {Area} area
 * @returns {Places}
 */
function upright(note, at, area) {
  const sides = note.xanchor === "left" ? [1, -1] : [-1, 1];
  return {
    tips: steps(note.font.size, area.height, note.font.size).map((y) => ({ x: at.x, y })),
    *spots(wordings) {
      for (const wording of wordings) {
        const turned = { ...wording, textangle: -90, width: wording.height, height: wording.width };
        for (const y of steps(turned.height / 2, area.height, 2 * CELL)) {
          yield* sides.map((side) => ({ ...turned, x: at.x + side * (turned.width / 2 + 2 * CELL), y }));
        }
      }
    },
  };
}

/**
 * @param {Fields} note
 * @param {Point} at
 * @param {Area} area
 * @param {Map<string, Path2D>} regions The outline of each filled trace, by its name.
 * @returns {Places}
 */
function within(note, at, area, regions) {
  const region = regions.get(note.text) ?? new Path2D();
  const isInside = (/** @type {Point} */ { x, y }) => ruler().isPointInPath(region, x, y);
  const grid = steps(0, area.width, area.width / 80).flatMap((x) => steps(0, area.height, 4).map((y) => ({ x, y })));
  const points = [at, ...grid].filter((point) => area.holds(point) && isInside(point));
  points.sort((one, other) => distance(one, at) - distance(other, at));
  return {
    tips: points.filter((_, index) => index % Math.ceil(points.length / 20) === 0),
    spots: (wordings) => wordings.flatMap((wording) => points.map((point) => ({ ...wording, ...point }))),
    allows: ({ x, y, width, height }) =>
      AROUND.every(([across, down]) => isInside({ x: x + (across * width) / 2, y: y + (down * height) / 2 })),
  };
}

/** @type {Record<string, typeof within>} The function that gives a label's places, by the label's `name`. */
export const KINDS = { beside, upright, within };
