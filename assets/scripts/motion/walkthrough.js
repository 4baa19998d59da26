// One example at a time: it appears, its winner is marked, the prototypes move, and the boundary follows.
// `Stepping` in figures/online/walkthrough.py draws the state after an example, and this plays the way there.
/** @import { Fields, Figure, Packed } from "../core/types.js" */
/** @import { Clock } from "../player/clock.js" */
/** @import { Pair } from "./outline.js" */
import { clamp, numbersOf, range } from "../core/numbers.js";
import { GAP, outline, through } from "./outline.js";

const DIMENSIONS = 2;

/** @typedef {{begin: number, end: number}} Phase Its ends, as shares of an example's time. */
const APPEARING = { begin: 0, end: 0.12 };
const WINNING = { begin: 0.2, end: 0.32 };
const MOVING = { begin: 0.42, end: 0.62 };
/** The time after this phase is for reading. */
const FOLLOWING = { begin: 0.64, end: 0.82 };

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
function between(from, to, share) {
  return from.map((value, axis) => value + share * (to[axis] - value));
}

/**
 * Return `count` points of an array of the shape [point, axis], from the `first` on.
 * @param {Packed} packed
 * @param {number} first
 * @param {number} count
 * @returns {Pair[]}
 */
function pointsOf(packed, first, count) {
  return range(count).map((index) => [...numbersOf(packed).subarray(2 * (first + index), 2 * (first + index + 1))]);
}

/** The example at the cursor, and how far it has come. */
export class Turn {
  /**
   * @param {Fields} steps The `walkthrough` of a figure's meta.
   * @param {number | null} cursor
   */
  constructor(steps, cursor) {
    const position = Math.min((cursor ?? Infinity) * DIMENSIONS, steps.classes.length);
    this.steps = steps;
    /** The example's number, which is 0 before the first. */
    this.number = Math.max(Math.ceil(position - 1e-9), 0);
    /** The example's index, which is also that of the frame before it. */
    this.index = Math.max(this.number - 1, 0);
    /** The share of its time that has passed. */
    this.share = position - this.number + 1;
  }

  get isOver() {
    return this.share >= 1 - 1e-6;
  }

  /** @param {Phase} phase */
  hasBegun(phase) {
    return this.number > 0 && this.share > phase.begin;
  }

  /**
   * Return how far a phase has come, from 0 to 1, with a gentle start and end.
   * @param {Phase} phase
   */
  progress({ begin, end }) {
    const linear = clamp((this.share - begin) / (end - begin), 0, 1);
    return linear * linear * (3 - 2 * linear);
  }

  /**
   * Return where K prototypes are if they move during this phase.
   * @param {Phase} phase
   * @param {Packed} paths Their places, of the shape [frame, prototype, axis]. They stay at their last frame.
   * @param {number} K
   */
  prototypes(phase, paths = this.steps.paths, K = this.steps.prototypes.length) {
    const lastFrame = numbersOf(paths).length / (2 * K) - 1;
    const [before, after] = [this.index, this.number].map((n) => pointsOf(paths, K * Math.min(n, lastFrame), K));
    return before.map((point, S) => between(point, after[S], this.progress(phase)));
  }

  /** Return the sentences about the phases that have begun. */
  get caption() {
    /** @type {string[]} */
    const sentences = this.steps.sentences[this.number];
    return inLines(sentences.filter((_, index) => this.share > [APPEARING, WINNING, MOVING][index].begin));
  }
}

/**
 * Return an example's sentences as a caption, in which the first two share a line.
 * @param {string[]} sentences
 */
export function inLines(sentences) {
  return [sentences.slice(0, 2).join(" "), ...sentences.slice(2)].join("<br>");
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
 * Show the examples so far, each in the trace of its class, and the newest apart.
 * @param {Fields[]} data
 * @param {Turn} turn
 */
function showExamples(data, turn) {
  const { steps, index } = turn;
  const examples = pointsOf(steps.examples, 0, turn.number);
  for (const [label, trace] of steps.earlier.entries()) {
    Object.assign(data[trace], through(examples.filter((_, n) => n < index && steps.classes[n] === label)));
  }
  for (const [label, trace] of steps.newest.entries()) {
    Object.assign(data[trace], through(steps.classes[index] === label ? examples.slice(index) : []));
    closeIn(data[trace], turn.progress(APPEARING));
  }
}

/**
 * Show the prototypes with their trails, the ring around the winner, and the arrows along which they move.
 * @param {Fields[]} data
 * @param {Turn} turn
 */
function showPrototypes(data, turn) {
  const { steps, index } = turn;
  const K = steps.prototypes.length;
  const before = pointsOf(steps.paths, K * index, K);
  const now = turn.prototypes(MOVING);
  const passed = pointsOf(steps.paths, 0, K * turn.number);
  for (const [S, { trail, move, dot }] of steps.prototypes.entries()) {
    Object.assign(data[trail], through([...passed.filter((_, n) => n % K === S), now[S]]));
    Object.assign(data[move], through([before[S], now[S]]));
    Object.assign(data[dot], through([now[S]]));
  }

  Object.assign(data[steps.winner], through(turn.hasBegun(WINNING) ? [now[steps.winners[index]]] : []));
  closeIn(data[steps.winner], turn.progress(WINNING));

  const [example] = pointsOf(steps.examples, index, 1);
  const arrow = (/** @type {Pair} */ from, /** @type {Pair} */ to) => [from, between(from, to, 0.5), to, GAP];
  const movedBy = (/** @type {number} */ sign) =>
    turn.hasBegun(MOVING) ? now.filter((_, S) => numbersOf(steps.moves)[K * index + S] === sign) : [];
  Object.assign(data[steps.towards], through(movedBy(1).flatMap((point) => arrow(point, example))));
  Object.assign(data[steps.away], through(movedBy(-1).flatMap((point) => arrow(example, point))));
}

/**
 * Show the former boundary, the one that follows the prototypes with its windows, and the pins.
 * @param {Fields[]} data
 * @param {Turn} turn
 */
function showBoundaries(data, turn) {
  const { steps, index } = turn;
  /** @type {(part: Fields, points: Pair[], halfWidth?: number) => void} */
  const cut = ({ trace, cuts }, points, halfWidth = 0) => {
    const lengths = points.map(([x, y]) => x * x + y * y);
    Object.assign(data[trace], outline(cuts, points, lengths, halfWidth, steps.reach));
  };
  const K = steps.prototypes.length;
  const [halfWidth] = between([steps.half_widths[index]], [steps.half_widths[turn.number]], turn.progress(FOLLOWING));
  cut(steps.former, pointsOf(steps.paths, K * index, K));
  for (const part of steps.following) cut(part, turn.prototypes(FOLLOWING), halfWidth);
  for (const pin of steps.pins) {
    Object.assign(data[pin.rings], through(turn.prototypes(MOVING, pin.paths, pin.K)));
    cut(pin.boundary, turn.prototypes(FOLLOWING, pin.paths, pin.K));
  }
}

/**
 * @param {Figure} figure
 * @param {Fields} steps
 * @param {Clock} clock
 */
export function moveWalkthrough({ data, layout }, steps, clock) {
  if (clock.cursor === null) return;
  const turn = new Turn(steps, clock.cursor);
  showExamples(data, turn);
  showPrototypes(data, turn);
  showBoundaries(data, turn);
  /** @type {Record<string, string>} */
  const texts = { caption: turn.caption, aside: steps.asides[turn.number] };
  layout.annotations = layout.annotations.map((/** @type {Fields} */ note) => ({
    ...note,
    text: texts[note.name] ?? note.text,
  }));
}
