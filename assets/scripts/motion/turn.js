// The turn of one frame. A single example appears, its winner is marked, the prototypes move, and the boundary follows.
// Later frames, and examples that rush past, have no such phases: all moves at once.
/** @import { Fields } from "../core/types.js" */
/** @import { Clock } from "../player/clock.js" */
/** @import { Pair } from "./outline.js" */
import { clamp, numbersOf, range } from "../core/numbers.js";
import { frameAt, positionAmong } from "../player/clock.js";

/** @typedef {{begin: number, end: number}} Phase Its ends, as shares of an example's time. */
export const APPEARING = { begin: 0, end: 0.12 };
export const WINNING = { begin: 0.2, end: 0.32 };
export const MOVING = { begin: 0.42, end: 0.62 };
/** The time after this phase is for reading. */
export const FOLLOWING = { begin: 0.64, end: 0.82 };

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} share
 */
export function between(from, to, share) {
  return from.map((value, axis) => value + share * (to[axis] - value));
}

/**
 * Return the prototypes at a frame.
 * @param {Fields} run A scene or a pin. Its paths have the shape [frame, prototype, axis].
 * @param {number} frame
 * @returns {Pair[]}
 */
export function prototypesAt({ times, paths }, frame) {
  const numbers = numbersOf(paths);
  const K = numbers.length / (2 * numbersOf(times).length);
  return range(K).map((S) => [numbers[2 * (K * frame + S)], numbers[2 * (K * frame + S) + 1]]);
}

/**
 * Return the four entries of the learned matrix at a frame, or undefined if there is none.
 * @param {Fields} run A scene or a pin.
 * @param {number} frame
 */
export function metricAt({ metrics }, frame) {
  return metrics ? [...numbersOf(metrics).subarray(4 * frame, 4 * frame + 4)] : undefined;
}

/**
 * Return an example's sentences as a caption, in which the first two share a line.
 * @param {string[]} sentences
 */
export function inLines(sentences) {
  return [sentences.slice(0, 2).join(" "), ...sentences.slice(2)].join("<br>");
}

export class Turn {
  /**
   * @param {Fields} scene The `scene` of a figure's meta.
   * @param {Pick<Clock, "cursor" | "isRushing">} clock
   */
  constructor(scene, { cursor, isRushing }) {
    const times = numbersOf(scene.times);
    const position = positionAmong(times, cursor ?? Infinity);
    this.scene = scene;
    this.isFinished = position === times.length - 1;
    /** The frame that the turn leads to, which is also the number of its single example. */
    this.number = frameAt(position);
    /** The frame before it, which is also the index of its single example. */
    this.index = Math.max(this.number - 1, 0);
    /** The share of its time that has passed. */
    this.share = Math.min(position - this.number + 1, 1);
    this.isSingle = this.number > 0 && this.number < scene.sentences.length;
    this.hasPhases = this.isSingle && !isRushing;
  }

  get isOver() {
    return this.share >= 1 - 1e-6;
  }

  /**
   * Return whether this is a single example that has reached a phase.
   * @param {Phase} phase
   */
  hasBegun(phase) {
    return this.hasPhases ? this.share > phase.begin : this.isSingle;
  }

  /**
   * Return how far a phase has come, from 0 to 1, with a gentle start and end.
   * @param {Phase} phase
   */
  progress({ begin, end }) {
    if (!this.hasPhases) return this.share;
    const linear = clamp((this.share - begin) / (end - begin), 0, 1);
    return linear * linear * (3 - 2 * linear);
  }

  /**
   * Return the place among a run's frames of whatever moves during this phase.
   * @param {Phase} phase
   * @param {Fields} run The scene itself, or a pin. That has frames of its own, and stays at the last of them.
   */
  #position(phase, run) {
    const times = numbersOf(this.scene.times);
    const [time] = between([times[this.index]], [times[this.number]], this.progress(phase));
    return positionAmong(numbersOf(run.times), time);
  }

  /**
   * Return the learned matrix of a scene or a pin if it changes during this phase, or undefined if there is none.
   * @param {Phase} phase
   * @param {Fields} run
   */
  metric(phase, run = this.scene) {
    const position = this.#position(phase, run);
    const [before, after] = [Math.floor(position), Math.ceil(position)].map((frame) => metricAt(run, frame));
    return before && after && between(before, after, position % 1);
  }

  /**
   * Return where the prototypes of a scene or a pin are if they move during this phase.
   * @param {Phase} phase
   * @param {Fields} run
   */
  prototypes(phase, run = this.scene) {
    const position = this.#position(phase, run);
    const after = prototypesAt(run, Math.ceil(position));
    return prototypesAt(run, Math.floor(position)).map((point, S) => between(point, after[S], position % 1));
  }

  /** Return the sentences about the phases that have begun, or the one about the run if there are no phases. */
  get caption() {
    if (this.number > 0 && !this.hasPhases) return this.scene.under_way;
    /** @type {string[]} */
    const sentences = this.scene.sentences[this.number];
    return inLines(sentences.filter((_, index) => this.share > [APPEARING, WINNING, MOVING][index].begin));
  }
}
