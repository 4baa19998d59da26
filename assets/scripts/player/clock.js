// The player's time: one cursor that all plots share, and that moves without the server.

/** @typedef {{times: ArrayLike<number>, log: boolean}} Timeline The times of the run's frames, and its kind of axis. */
/** @typedef {{singles: number, epoch: number, is_brisk?: boolean}} Stepping See `web/framework/screen.py`. */

/**
 * A moment between two frames.
 * @typedef {object} Moment
 * @property {number} index The last frame that is not after it.
 * @property {(frames: ArrayLike<number>, column?: number) => number} read It interpolates a column of an array
 *   of the shape [frame, column].
 */

/**
 * Return the place of a time among frames at these times, which is 0 at the first frame and 1 at the next.
 * @param {ArrayLike<number>} times
 * @param {number} time
 */
export function positionAmong(times, time) {
  let index = 0;
  while (index + 1 < times.length && times[index + 1] <= time) index++;
  const isBetween = index + 1 < times.length && times[index] <= time;
  return isBetween ? index + (time - times[index]) / (times[index + 1] - times[index]) : index;
}

/**
 * Return the frame at a position, or the next one if the position lies between two.
 * @param {number} position
 */
export function frameAt(position) {
  return Math.max(Math.ceil(position - 1e-9), 0);
}

export class Clock {
  /** @type {Timeline | null} It is null on a page without a player. */
  timeline = null;
  /** @type {Stepping | null} It is null unless the player goes frame by frame. */
  stepping = null;
  /** @type {number | null} The time that the user has chosen. Null follows the end of the run. */
  cursor = null;
  /** It is true while frames pass too quickly for the phases of a single example to be seen. */
  isRushing = false;

  get #times() {
    return this.timeline?.times ?? [0];
  }

  get end() {
    return this.#times[this.steps];
  }

  /** Return the number of frames after the first. */
  get steps() {
    return this.#times.length - 1;
  }

  get now() {
    return Math.min(this.cursor ?? Infinity, this.end);
  }

  /** Return whether plots show an earlier moment than the end of the run, which is what the server has drawn. */
  get isBeforeEnd() {
    return this.timeline !== null && this.now < this.end;
  }

  get #isLogarithmic() {
    return this.timeline?.log && this.#times.length > 2;
  }

  /**
   * Return how far along the time axis a time lies, from 0 to 1, be that axis linear, logarithmic or even in frames.
   * @param {number} time
   */
  shareOf(time) {
    if (this.stepping) return positionAmong(this.#times, time) / this.steps;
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
    else if (this.stepping) this.cursor = this.#timeAt(share * this.steps);
    else if (this.#isLogarithmic) this.cursor = this.#times[1] * (this.end / this.#times[1]) ** share;
    else this.cursor = share * this.end;
  }

  /** @param {number} position */
  #timeAt(position) {
    const frame = frameAt(position);
    const early = frame - position;
    return early < 1e-9
      ? this.#times[frame]
      : this.#times[frame] - early * (this.#times[frame] - this.#times[frame - 1]);
  }

  /** Return the frame that is shown. One that is under way counts as shown. */
  get frame() {
    return frameAt(positionAmong(this.#times, this.now));
  }

  /**
   * Return the present moment among frames at these times, which by default are the run's.
   * @param {ArrayLike<number>} [times]
   * @returns {Moment}
   */
  moment(times = this.#times) {
    const position = positionAmong(times, this.now);
    const index = Math.floor(position);
    const share = position - index;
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
