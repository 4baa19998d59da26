// A run among its points at the clock's moment.
// figures/points/run.py draws the end of the run, and describes the `scene` that is read here.
/** @import { Fields, Figure } from "../core/types.js" */
/** @import { Clock } from "../player/clock.js" */
/** @import { Pair } from "./outline.js" */
import { numbersOf, range } from "../core/numbers.js";
import { Cells } from "./cells.js";
import { GAP, through } from "./outline.js";
import { APPEARING, between, FOLLOWING, MOVING, metricAt, prototypesAt, Turn, WINNING } from "./turn.js";

/**
 * Give a trace these points. One without any holds a gap, so that it stays in the plot, which can then be sketched.
 * @param {Fields} trace
 * @param {Pair[]} points
 */
function put(trace, points) {
  Object.assign(trace, through(points.length ? points : [GAP]));
}

/**
 * Let a trace's marker shrink to its own size during a phase.
 * @param {Fields} trace
 * @param {number} progress
 */
function closeIn(trace, progress) {
  trace.marker = { ...trace.marker, size: trace.marker.size * (2.5 - 1.5 * progress) };
}

/**
 * Show only the points whose turn has come, if they arrive in turn.
 * @param {Fields[]} data
 * @param {Turn} turn
 */
function showArrived(data, { scene, number }) {
  /** @type {number[]} */
  const classes = scene.singles.classes.slice(0, number);
  for (const [label, trace] of scene.arriving.entries()) {
    const [x, y] = [data[trace].x, data[trace].y].map(numbersOf);
    const arrived = range(classes.filter((own) => own === label).length).map((n) => [x[n], y[n]]);
    put(data[trace], arrived);
  }
}

/**
 * Show the newest example, the ring around its winner, and the arrows along which the prototypes move.
 * @param {Fields[]} data
 * @param {Turn} turn
 * @param {Pair[]} now
 */
function showSingle(data, turn, now) {
  if (!turn.isSingle) return;
  const { index } = turn;
  const { points, classes, markers, winners, newest, winner, towards, away } = turn.scene.singles;
  const example = [...numbersOf(points).subarray(2 * index, 2 * index + 2)];
  put(data[newest], [example]);
  data[newest].marker = markers[classes[index]];
  if (turn.hasBegun(WINNING)) put(data[winner], [now[winners[index]]]);
  if (!turn.hasPhases) return;
  closeIn(data[newest], turn.progress(APPEARING));
  closeIn(data[winner], turn.progress(WINNING));
  if (!turn.hasBegun(MOVING)) return;
  const arrow = (/** @type {Pair} */ from, /** @type {Pair} */ to) => [from, between(from, to, 0.5), to, GAP];
  const pulls = towards.prototypes[index].flatMap((/** @type {number} */ S) => arrow(now[S], example));
  const pushes = away.prototypes[index].flatMap((/** @type {number} */ S) => arrow(example, now[S]));
  put(data[towards.trace], pulls);
  put(data[away.trace], pushes);
}

/**
 * Show the way that each prototype has come, and its move in this turn.
 * @param {Fields[]} data
 * @param {Turn} turn
 * @param {Pair[]} now
 */
function showTrails(data, { scene, number, index, hasPhases }, now) {
  const { stride, most, groups } = scene.trails;
  const frames = range(Math.ceil(number / stride)).slice(-most);
  const passed = frames.map((frame) => prototypesAt(scene, frame * stride));
  const before = prototypesAt(scene, index);
  const trailOf = (/** @type {number} */ S) => [...passed.map((w) => w[S]), now[S], GAP];
  const moveOf = (/** @type {number} */ S) => [before[S], now[S], GAP];
  for (const { members, trail, move } of groups) {
    put(data[trail], members.flatMap(trailOf));
    if (hasPhases) put(data[move], members.flatMap(moveOf));
  }
}

/**
 * Show the prototypes and their lattice. Which of them are dead is known only of the end.
 * @param {Fields[]} data
 * @param {Fields} scene
 * @param {Pair[]} now
 */
function showPrototypes(data, { prototypes, lattice, dead }, now) {
  const placeOf = (/** @type {number} */ S) => now[S];
  const lineOf = (/** @type {number[]} */ pair) => [...pair.map(placeOf), GAP];
  for (const { trace, members } of prototypes) put(data[trace], members.map(placeOf));
  if (lattice) put(data[lattice.trace], lattice.pairs.flatMap(lineOf));
  put(data[dead], []);
}

/**
 * Show the cells with their edges and the window, which follow the prototypes, and the former boundary.
 * @param {Fields[]} data
 * @param {Turn} turn
 */
function showCells(data, turn) {
  const { scene, index, number } = turn;
  const { labels, tints, inner, boundary, former, window: band } = scene.cells;
  const cells = new Cells(turn.prototypes(FOLLOWING), scene.square, turn.metric(FOLLOWING));
  for (const { trace, members } of tints) put(data[trace], cells.areas(members));
  put(data[inner], cells.edges(labels, true));
  put(data[boundary], cells.edges(labels));
  if (turn.hasPhases) {
    put(data[former], new Cells(prototypesAt(scene, index), scene.square, metricAt(scene, index)).edges(labels));
  }
  if (!band) return;
  const widths = numbersOf(band.half_widths);
  const [halfWidth] = between([widths[index]], [widths[number]], turn.progress(FOLLOWING));
  put(data[band.trace], band.of_pairs ? cells.windowOfPairs(labels, halfWidth) : cells.window(labels, halfWidth));
}

/**
 * @param {Fields[]} data
 * @param {Turn} turn
 */
function showPins(data, turn) {
  for (const pin of turn.scene.pins) {
    put(data[pin.rings], turn.prototypes(MOVING, pin));
    if (pin.boundary === undefined) continue;
    const cells = new Cells(turn.prototypes(FOLLOWING, pin), turn.scene.square, turn.metric(FOLLOWING, pin));
    put(data[pin.boundary], cells.edges(pin.labels));
  }
}

/**
 * @param {Figure} figure
 * @param {Fields} scene
 * @param {Clock} clock
 */
export function movePoints({ data, layout }, scene, clock) {
  const turn = new Turn(scene, clock);
  if (turn.isFinished) return;
  const now = turn.prototypes(MOVING);
  showArrived(data, turn);
  showSingle(data, turn, now);
  showTrails(data, turn, now);
  showPrototypes(data, scene, now);
  if (scene.cells) showCells(data, turn);
  showPins(data, turn);
  /** @type {Record<string, string>} */
  const texts = { caption: turn.caption, aside: scene.asides[turn.number] };
  layout.annotations = layout.annotations.map((/** @type {Fields} */ note) => ({
    ...note,
    text: note.name === "key" ? note.text.replace(scene.dead_entry, "") : (texts[note.name] ?? note.text),
  }));
}
