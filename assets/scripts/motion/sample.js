// A sample of examples whose priors may change, on a plane that may turn as the prototypes learn.
/** @import { Fields, Figure, Packed } from "../core/types.js" */
/** @import { Clock } from "../player/clock.js" */
import { numbersOf, range } from "../core/numbers.js";
import { through } from "./outline.js";

/**
 * Return each cluster's prior at the clock's moment.
 * @param {{times: number[], values: number[], shares: (number | null)[]}} priors One prior follows a schedule, and has
 *   null for its share. The others share what it leaves.
 * @param {Clock} clock
 */
export function priorsNow({ times, values, shares }, clock) {
  const scheduled = clock.moment(times).read(values);
  return shares.map((share) => (share === null ? scheduled : share * (1 - scheduled)));
}

/**
 * Return the cluster of each example, as `ExampleSample.under` in simulation/examples.py does.
 * @param {number[]} priors
 * @param {Packed} lots Each example's lot, between 0 and 1.
 */
function clustersUnder(priors, lots) {
  let sum = 0;
  const bounds = priors.slice(0, -1).map((prior) => {
    sum += prior;
    return sum;
  });
  return Array.from(numbersOf(lots), (lot) => bounds.filter((bound) => bound < lot).length);
}

/**
 * @param {Figure} figure
 * @param {Fields} projection
 * @param {Clock} clock
 */
export function moveSample({ data }, projection, clock) {
  if (!clock.isBeforeEnd) return;
  // If each cluster has noise of its own, the `stride` leads from one's to the next.
  const { size, centres, spreads, traces, stride = 0 } = projection;
  const { read } = clock.moment();
  const noise = numbersOf(projection.noise);
  const axes = [0, 1].map((axis) =>
    range(size).map((i) => (projection.axes ? read(numbersOf(projection.axes), axis * size + i) : Number(i === axis))),
  );
  /** @type {number[]} */
  const clusters = projection.clusters ?? clustersUnder(priorsNow(projection.priors, clock), projection.lots);

  for (const trace of traces) Object.assign(data[trace], through([]));
  clusters.forEach((sigma, n) => {
    const example = range(size).map((i) => centres[sigma][i] + spreads[sigma] * noise[sigma * stride + n * size + i]);
    const [x, y] = axes.map((axis) => axis.reduce((sum, component, i) => sum + component * example[i], 0));
    data[traces[sigma]].x.push(x);
    data[traces[sigma]].y.push(y);
  });
}
