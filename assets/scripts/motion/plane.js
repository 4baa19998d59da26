// The plane of the prototypes at the clock's moment, with its pins, simulated runs and examples.
// figures/online/plane.py draws the end of the run, and describes the `motion` that is read here.
/** @import { Fields, Figure } from "../core/types.js" */
/** @import { Clock, Moment } from "../player/clock.js" */
import { numbersOf, range } from "../core/numbers.js";
import { outline, through } from "./outline.js";
import { priorsNow } from "./sample.js";

/**
 * End a whole path at this moment, and return the point that it has reached.
 * @param {Fields} trace
 * @param {Moment} moment
 */
function shorten(trace, { index, read }) {
  const x = numbersOf(trace.x);
  const y = numbersOf(trace.y);
  trace.x = [...x.slice(0, index + 1), read(x)];
  trace.y = [...y.slice(0, index + 1), read(y)];
  return [read(x), read(y)];
}

/**
 * @param {Fields[]} data
 * @param {Fields} motion Each of its frames has the K prototypes' x and y and their K squared lengths, all weighted by
 *   the relevances, and then the window's half width.
 * @param {Moment} now
 */
function moveRun(data, motion, now) {
  const frames = numbersOf(motion.frames);
  const K = motion.prototypes.length;
  const points = range(K).map((S) => [now.read(frames, 2 * S), now.read(frames, 2 * S + 1)]);
  const lengths = range(K).map((S) => now.read(frames, 2 * K + S));
  const halfWidth = now.read(frames, 3 * K);
  for (const { trail, dot } of motion.prototypes) Object.assign(data[dot], through([shorten(data[trail], now)]));
  for (const { trace, cuts } of motion.cuts) {
    Object.assign(data[trace], outline(cuts, points, lengths, halfWidth, motion.reach));
  }
  if (motion.best) {
    const [x0, y0, x1, y1] = numbersOf(motion.best.ends).subarray(4 * now.index);
    Object.assign(data[motion.best.trace], { x: [x0, x1], y: [y0, y1] });
  }
}

/**
 * @param {Fields[]} data
 * @param {Fields} pin
 * @param {number} reach
 * @param {Clock} clock
 */
function movePin(data, { times, lengths, weighted, trails, rings, boundary, cuts }, reach, clock) {
  const now = times ? clock.moment(numbersOf(times)) : clock.moment();
  const points = trails.map((/** @type {number} */ trail) => shorten(data[trail], now));
  const lengthsNow = range(points.length).map((S) => now.read(numbersOf(lengths), S));
  const weightedAt = (/** @type {number} */ S) => [0, 1].map((axis) => now.read(numbersOf(weighted), 2 * S + axis));
  const deciding = weighted ? range(points.length).map(weightedAt) : points;
  Object.assign(data[rings], through(points));
  Object.assign(data[boundary], outline(cuts, deciding, lengthsNow, 0, reach));
}

/**
 * @param {Fields[]} data
 * @param {Fields} simulated
 * @param {Clock} clock
 */
function moveSimulated(data, { times, trails, measured, means }, clock) {
  for (const trail of trails) shorten(data[trail], clock.moment(numbersOf(times)));
  const count = measured.filter((/** @type {number} */ time) => time <= clock.now).length;
  for (const mean of means) {
    for (const axis of "xy") data[mean][axis] = numbersOf(data[mean][axis]).slice(0, count);
  }
}

/**
 * Show of each cluster as many examples as its prior gives, as `cluster_cloud` in figures/plane.py does.
 * @param {Fields[]} data
 * @param {Fields} cloud
 * @param {Clock} clock
 */
function moveCloud(data, { priors, size, clusters }, clock) {
  const shares = priorsNow(priors, clock);
  // Clusters of one class share a trace.
  for (const { trace } of clusters) Object.assign(data[trace], through([]));
  for (const [sigma, { trace, points }] of clusters.entries()) {
    const coordinates = numbersOf(points);
    const count = Math.min(Math.ceil(shares[sigma] * size - 1e-9), coordinates.length / 2);
    for (let n = 0; n < count; n++) {
      data[trace].x.push(coordinates[2 * n]);
      data[trace].y.push(coordinates[2 * n + 1]);
    }
  }
}

/**
 * @param {Figure} figure
 * @param {Fields} motion
 * @param {Clock} clock
 */
export function movePlane({ data }, motion, clock) {
  if (!clock.isBeforeEnd) return;
  moveRun(data, motion, clock.moment());
  for (const pin of motion.pins) movePin(data, pin, motion.reach, clock);
  if (motion.simulated) moveSimulated(data, motion.simulated, clock);
  if (motion.cloud) moveCloud(data, motion.cloud, clock);
}
