// The player's controls: play, pause, step and scrub.
/** @import { Answer } from "../core/types.js" */
/** @import { Stepping } from "./clock.js" */
import { fillTrack } from "../controls/scale.js";
import { byId, inputById, listen, prefersStillness, targetIn } from "../core/dom.js";
import { emit, on } from "../core/events.js";
import { viewValue } from "../core/links.js";
import { numbersOf, rounded } from "../core/numbers.js";
import { movesWithPlayer } from "../plots/compose.js";
import { redraw } from "../plots/drawing.js";
import { plots } from "../plots/plot.js";
import { clock, frameAt } from "./clock.js";
import { EXAMPLE_MS, frameDuration, progressInWords, RUSH_MS } from "./pace.js";

const RUN_MS = 7000;
const STEP_MS = 200;
/** A link's cursor is rounded, and may lie beyond its frame by this share. */
const ROUNDING = 1e-4;
/** After a longer wait for a frame, as in a hidden tab, the run goes on from where it was. */
const LONGEST_WAIT_MS = 250;
const SCRUB_STEPS = 1000;
/** These have their own use for the arrow keys. */
const TAKE_ARROWS = "input, select, textarea, dialog, .handle, .grip, .easel, .grid, .listing";

/** @type {Answer["timeline"]} */
let timeline = null;
/** @type {{isEndless: boolean} | null} The movement under way. Only an endless one shows as playing. */
let playing = null;
/** It is true until the first reply to a link. */
let isArriving = true;

function readout() {
  if (!timeline) return "";
  if (clock.stepping) {
    const shown = numbersOf(timeline.values);
    return progressInWords(shown[clock.frame], shown[clock.steps], clock.stepping);
  }
  const time = `${timeline.time_symbol} = ${rounded(clock.now, 3)}`;
  if (!timeline.value_symbol) return time;
  const value = clock.moment().read(numbersOf(timeline.values));
  // The style sheet keeps the line break only where room is short.
  return `${time} \u2002\n${timeline.value_symbol} = ${value.toPrecision(3).replace("-", "−")}`;
}

function showTime() {
  const scrub = inputById("scrub");
  document.getElementById("step-back")?.setAttribute("aria-disabled", String(clock.now === 0));
  document.getElementById("step-forward")?.setAttribute("aria-disabled", String(clock.now === clock.end));
  scrub.max = String(clock.stepping ? clock.steps : SCRUB_STEPS);
  scrub.value = String(clock.stepping ? clock.frame : SCRUB_STEPS * clock.shareOf(clock.now));
  const words = readout();
  scrub.ariaValueText = words;
  if (byId("readout").textContent !== words) byId("readout").textContent = words;
  fillTrack(scrub);
  emit("cursor", clock.cursor === null ? null : clock.now);
}

/**
 * @param {number} share
 * @param {boolean} [isMoving] It is true if the cursor will move on at once.
 */
function seek(share, isMoving = false) {
  clock.seek(share);
  showTime();
  for (const plot of plots.values()) if (movesWithPlayer(plot)) redraw(plot, isMoving);
}

/** @param {typeof playing} movement */
function setPlaying(movement) {
  playing = movement;
  clock.isRushing = false;
  const button = document.getElementById("play");
  button?.classList.toggle("playing", Boolean(movement?.isEndless));
  button?.setAttribute("aria-label", movement?.isEndless ? "Pause" : "Play");
}

function pause() {
  setPlaying(null);
  emit("cursor-rest");
}

/**
 * Return the milliseconds for which the frame that is under way plays.
 * @param {Stepping} stepping
 * @param {number} share
 * @param {boolean} isEndless
 */
function frameMs(stepping, share, isEndless) {
  const frame = Math.floor(share * clock.steps + 1e-9);
  if (!isEndless) return frame < stepping.singles ? EXAMPLE_MS : STEP_MS;
  return frameDuration(frame, clock.steps, stepping, document.getElementById("slow")?.ariaPressed === "true");
}

/**
 * Move from one share of the run to another.
 * @param {number} from
 * @param {number} to
 * @param {boolean} isEndless It is true if the user has pressed Play, and false for a single step.
 */
function play(from, to, isEndless) {
  const movement = { isEndless };
  let share = from;
  let then = performance.now();
  function advance() {
    if (playing !== movement) return;
    const now = performance.now();
    if (clock.stepping) {
      const duration = frameMs(clock.stepping, share, isEndless);
      share += Math.min(now - then, LONGEST_WAIT_MS) / (duration * clock.steps);
      clock.isRushing = duration < RUSH_MS;
    } else {
      share += (now - then) / RUN_MS;
    }
    share = Math.min(share, to);
    then = now;
    seek(share, share < to);
    if (share < to) requestAnimationFrame(advance);
    else pause();
  }
  setPlaying(movement);
  advance();
}

/** @param {number} frame */
function restAt(frame) {
  setPlaying(null);
  seek(Math.max(frame, 0) / clock.steps);
  pause();
}

/**
 * Go one frame on or back. A frame that is under way counts as shown, so quick presses each add one.
 * @param {number} direction
 */
function step(direction) {
  if (!clock.stepping) return;
  const { frame, steps } = clock;
  if (direction < 0 || frame === steps || prefersStillness()) restAt(frame + direction);
  else play((frame + 1e-6) / steps, (frame + 1) / steps, false);
}

function playOrPause() {
  if (!timeline) return;
  if (!playing?.isEndless) play(clock.isBeforeEnd ? clock.shareOf(clock.now) : 0, 1, true);
  else if (clock.stepping) restAt(clock.frame);
  else pause();
}

/** @param {KeyboardEvent} event */
function stepByKey(event) {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isFree = targetIn(event, ".player") || !targetIn(event, TAKE_ARROWS);
  const isCombined = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (!clock.stepping || !direction || !isFree || isCombined) return;
  event.preventDefault();
  step(direction);
}

/** @param {string} link */
function cursorIn(link) {
  const cursor = Number(viewValue(link, "cursor") || Number.NaN);
  return cursor >= 0 ? cursor : null;
}

/** @param {Answer} answer */
function followReply(answer) {
  // A lesson may say where its step begins.
  if (isArriving) clock.cursor ??= answer.cursor;
  const before = { steps: clock.steps, end: clock.end };
  isArriving = false;
  timeline = answer.timeline;
  clock.timeline = timeline && { times: numbersOf(timeline.times), log: timeline.log };
  clock.stepping = timeline?.stepping ?? null;
  if (!timeline) {
    clock.cursor = null;
    setPlaying(null);
    return;
  }

  const edited = answer.edits.map(({ key }) => key);
  if (edited.includes("preset") || edited.includes("reset")) {
    // A task or a lesson's step begins again at its own moment.
    setPlaying(null);
    seek(clock.shareOf(cursorIn(answer.link) ?? answer.cursor ?? clock.end));
  }
  if (clock.stepping && (clock.steps !== before.steps || clock.end !== before.end)) setPlaying(null);
  // Among single examples, the cursor rests only at the end of one.
  const frame = frameAt(clock.shareOf(clock.now * (1 - ROUNDING)) * clock.steps);
  if (clock.stepping && !playing && clock.isBeforeEnd && frame <= clock.stepping.singles) seek(frame / clock.steps);
  else showTime();
}

export function startPlayer() {
  on("navigate", ({ link }) => {
    setPlaying(null);
    clock.cursor = cursorIn(link);
    isArriving = true;
    if (timeline) for (const plot of plots.values()) redraw(plot);
  });
  on("reply", followReply);
  listen("click", "#play", playOrPause);
  listen("click", "#step-back", () => step(-1));
  listen("click", "#step-forward", () => step(1));
  listen("click", "#slow", (slow) => {
    slow.ariaPressed = String(slow.ariaPressed !== "true");
  });
  document.addEventListener("keydown", stepByKey);
  listen("input", "#scrub", (scrub) => {
    setPlaying(null);
    if (timeline) seek(Number(scrub.value) / Number(scrub.max), true);
  });
  listen("change", "#scrub", pause);
}
