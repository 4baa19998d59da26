// How long a run's frames take to play, and the words for how far it has come.
/** @import { Stepping } from "./clock.js" */

/** A single example takes so long if each of its phases is to be followed. */
export const EXAMPLE_MS = 2000;
/** A frame that takes less time than this has no phases, and no sentences. */
export const RUSH_MS = 400;
/** The time for all frames at the full pace. The slow beginning adds about seven seconds. */
const RUN_MS = 10_000;
const LONGEST_FRAME_MS = 250;
/** Each example keeps this share of the time by which the one before it was slower than the full pace. */
const KEPT = 0.75;

/**
 * Return the milliseconds that a frame takes when the run is played.
 * @param {number} frame The frame that is left, from 0.
 * @param {number} steps The number of frames after the first.
 * @param {Stepping} stepping
 * @param {boolean} isSlow It is true if the single examples keep the pace of the first.
 */
export function frameDuration(frame, steps, { singles, is_brisk }, isSlow) {
  if (isSlow) return frame < singles ? EXAMPLE_MS : LONGEST_FRAME_MS;
  const shortest = Math.min(RUN_MS / steps, LONGEST_FRAME_MS);
  return is_brisk ? shortest : shortest + (EXAMPLE_MS - shortest) * KEPT ** frame;
}

/**
 * Return how far a run has come: in examples during its first epoch, and then in epochs.
 * @param {number} shown The number of examples so far.
 * @param {number} total
 * @param {Stepping} stepping
 */
export function progressInWords(shown, total, { singles, epoch }) {
  const written = (/** @type {number} */ value, places = 0) =>
    value.toLocaleString("en-GB", { maximumFractionDigits: places });
  if (!epoch || shown < epoch || shown <= singles) return `Example ${written(shown)} of ${written(total)}`;
  return `Epoch ${written(shown / epoch, 1)} of ${written(total / epoch, 1)}`;
}
