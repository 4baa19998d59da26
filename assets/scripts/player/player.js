// The player's controls: play, pause, step and scrub.
/** @import { Answer } from "../core/types.js" */
import { fillTrack } from "../controls/scale.js";
import { around, byId, inputById, listen, prefersStillness, targetIn } from "../core/dom.js";
import { emit, on } from "../core/events.js";
import { viewValue } from "../core/links.js";
import { numbersOf, rounded } from "../core/numbers.js";
import { movesWithPlayer } from "../plots/compose.js";
import { redraw } from "../plots/drawing.js";
import { plots } from "../plots/plot.js";
import { clock } from "./clock.js";

const RUN_MS = 7000;
const EXAMPLE_MS = { slow: 2400, fast: 240 };
const SCRUB_STEPS = 1000;
/** These have their own use for the arrow keys. */
const TAKE_ARROWS = "input, select, textarea, dialog, .handle, .grip, .grid, .listing";

/** @type {Answer["timeline"]} */
let timeline = null;
/** @type {{isEndless: boolean} | null} The movement under way. Only an endless one shows as playing. */
let playing = null;
/** It is true until the first reply to a link. */
let isArriving = true;

function readout() {
  if (clock.stepping) return `Example ${clock.example} of ${clock.stepping.examples}`;
  if (!timeline) return "";
  const time = `${timeline.time_symbol} = ${rounded(clock.now, 3)}`;
  if (!timeline.value_symbol) return time;
  const value = clock.moment().read(numbersOf(timeline.values));
  // The style sheet keeps the line break only where room is short.
  return `${time} \u2002\n${timeline.value_symbol} = ${value.toPrecision(3).replace("-", "−")}`;
}

function showTime() {
  const scrub = inputById("scrub");
  around(scrub, ".player").classList.toggle("stepping", clock.stepping !== null);
  byId("step-back").ariaDisabled = String(clock.now === 0);
  byId("step-forward").ariaDisabled = String(clock.now === clock.end);
  scrub.max = String(clock.stepping?.examples ?? SCRUB_STEPS);
  scrub.value = String(clock.stepping ? clock.example : SCRUB_STEPS * clock.shareOf(clock.now));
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
  const button = document.getElementById("play");
  button?.classList.toggle("playing", Boolean(movement?.isEndless));
  button?.setAttribute("aria-label", movement?.isEndless ? "Pause" : "Play");
}

function pause() {
  setPlaying(null);
  emit("cursor-rest");
}

/** Return the milliseconds that the whole run takes to play. */
function duration() {
  if (!clock.stepping) return RUN_MS;
  const isFast = document.getElementById("fast")?.ariaPressed === "true";
  return clock.stepping.examples * (isFast ? EXAMPLE_MS.fast : EXAMPLE_MS.slow);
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
    share = Math.min(share + (now - then) / duration(), to);
    then = now;
    seek(share, share < to);
    if (share < to) requestAnimationFrame(advance);
    else pause();
  }
  setPlaying(movement);
  advance();
}

/**
 * Among single examples, the cursor rests only at the end of one.
 * @param {number} example
 * @param {number} examples
 */
function restAt(example, examples) {
  seek(Math.max(example, 0) / examples);
  pause();
}

/**
 * Go one example on or back. An example that is under way counts as shown, so quick presses each add one.
 * @param {number} direction
 */
function step(direction) {
  if (!clock.stepping) return;
  const { examples } = clock.stepping;
  const shown = clock.example;
  if (direction < 0 || shown === examples || prefersStillness()) restAt(shown + direction, examples);
  else play(shown / examples + 1e-6, (shown + 1) / examples, false);
}

function playOrPause() {
  if (!timeline) return;
  if (!playing?.isEndless) play(clock.isBeforeEnd ? clock.shareOf(clock.now) : 0, 1, true);
  else if (clock.stepping) restAt(clock.example, clock.stepping.examples);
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
  const steppedBefore = isArriving ? null : clock.stepping;
  isArriving = false;
  timeline = answer.timeline;
  clock.timeline = timeline && { times: numbersOf(timeline.times), log: timeline.log };
  clock.stepping = timeline && answer.values.player?.examples ? answer.values.player : null;
  if (!timeline) {
    clock.cursor = null;
    setPlaying(null);
    return;
  }

  const edited = answer.edits.map(({ key }) => key);
  if (edited.includes("view.main")) {
    // Single examples begin with the first, and other plots show the whole run.
    setPlaying(null);
    seek(clock.stepping ? 0 : 1);
  } else if (edited.includes("preset") || edited.includes("reset")) {
    // A task or a lesson's step begins again at its own moment.
    setPlaying(null);
    seek(clock.shareOf(cursorIn(answer.link) ?? answer.cursor ?? clock.end));
  }
  if (clock.stepping?.end !== steppedBefore?.end) setPlaying(null);
  if (clock.stepping && !playing) seek(clock.example / clock.stepping.examples);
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
  listen("click", "#fast", (fast) => {
    fast.ariaPressed = String(fast.ariaPressed !== "true");
  });
  document.addEventListener("keydown", stepByKey);
  listen("input", "#scrub", (scrub) => {
    setPlaying(null);
    if (timeline) seek(Number(scrub.value) / Number(scrub.max), true);
  });
  listen("change", "#scrub", pause);
}
