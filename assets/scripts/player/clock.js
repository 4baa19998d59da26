// The player's time: one cursor that all plots share, and that moves without the server.

/** @typedef {{times: ArrayLike<number>, log: boolean}} Timeline The times of the run's frames, and its kind of axis. */
/** @typedef {{examples: number, end: number}} Stepping The number of single examples, and the time of the last. */

/**
 * A moment between two frames.
 * @typedef {object} Moment
 * @property {number} index The last frame that is not after it.
 * @property {(frames: ArrayLike<number>, column?: number) => number} read It interpolates a column of an array
 *   of the shape [frame, column].
 */

export class Clock {
  /** @type {Timeline | null} It is null on a page without a player. */
  timeline = null;
  /** @type {Stepping | null} It is null unless single examples are shown. */
  stepping = null;
  /** @type {number | null} The time that the user has chosen. Null follows the end of the run. */
  cursor = null;

  get #times() {
    return this.timeline?.times ?? [0];
  }

  get end() {
    return this.stepping?.end ?? this.#times[this.#times.length - 1];
  }

  get now() {
    return Math.min(this.cursor ?? Infinity, this.end);
  }

  /** Return whether plots show an earlier moment than the end of the run, which is what the server has drawn. */
  get isBeforeEnd() {
    return this.timeline !== null && this.now < this.end;
  }

  get #isLogarithmic() {
    return !this.stepping && this.timeline?.log && this.#times.length > 2;
  }

  /**
   * Return how far along the time axis a time lies, from 0 to 1, be that axis linear or logarithmic.
   * @param {number} time
   */
  shareOf(time) {
    if (!this.#isLogarithmic) return this.end ? time / this.end : 1;
    const first = this.#times[1];
    return Math.max(0, Math.log(time / first) / Math.log(this.end / first));
  }

  /**
   * Put the cursor so far along the time axis.
   * @param {number} share
   */
  seek(share) {
    if (share >= 1) this.cursor = null;
    else if (this.#isLogarithmic) this.cursor = this.#times[1] * (this.end / this.#times[1]) ** share;
    else this.cursor = share * this.end;
  }

  /** Return the number of the single example that is being shown. It is 0 before the first. */
  get example() {
    return Math.max(Math.ceil(this.shareOf(this.now) * (this.stepping?.examples ?? 0) - 1e-9), 0);
  }

  /**
   * Return the present moment among frames at these times, which by default are the run's.
   * @param {ArrayLike<number>} [times]
   * @returns {Moment}
   */
  moment(times = this.#times) {
    const { now } = this;
    let index = 0;
    while (index + 1 < times.length && times[index + 1] <= now) index++;
    const isBetween = index + 1 < times.length && times[index] <= now;
    const share = isBetween ? (now - times[index]) / (times[index + 1] - times[index]) : 0;
    return {
      index,
      read(frames, column = 0) {
        const width = frames.length / times.length;
        const value = frames[index * width + column];
        return share ? value + share * (frames[(index + 1) * width + column] - value) : value;
      },
    };
  }
}

/** The page's one clock. */
export const clock = new Clock();
