// Long work: the browser holds each job's progress, and asks for the next part whenever the controls are at rest.
/** @import { Answer, Fields } from "../core/types.js" */
import { byId, listen } from "../core/dom.js";
import { on } from "../core/events.js";
import { relay } from "../core/relay.js";

const REST_MS = 150;
const MOST_PATIENCE_MS = 4000;

/** @type {Fields} The progress of each job, by its name. */
let jobs = {};
/** @type {Answer | null} The last reply, if it has left work to do. */
let unfinished = null;
/** @type {Map<string, string>} For each page on which Stop has been pressed, the subject of the work at that time. */
const stops = new Map();
let isStopped = false;
/** It is true if the next request is to do a part of the work. */
let isDue = false;
/** The time to wait between parts. It grows while the server is busy with the work of others. */
let patience = 0;
let timer = 0;

/** Return whether work is left and has not been stopped. */
export function isWorking() {
  return unfinished !== null && !isStopped;
}

/**
 * Return what a request that is about to leave says of the work.
 * @param {boolean} edited It is true if the request has new edits, which the work must not delay.
 */
export function takeWork(edited) {
  const advance = isDue && !edited && !isStopped;
  isDue = false;
  clearTimeout(timer);
  return { work: jobs, advance, stopped: isStopped };
}

function showProgress() {
  document.body.classList.toggle("working", isWorking());
  const progress = document.getElementById("progress");
  const pending = unfinished?.pending;
  progress?.toggleAttribute("hidden", !pending);
  if (!progress || !pending) return;
  byId("progress-label").textContent = isStopped ? "Stopped" : pending.label;
  byId("progress-bar").setAttribute("value", String(pending.share));
  byId("stop").textContent = isStopped ? "Resume" : "Stop";
}

/** @param {number} delay */
function proceedAfter(delay) {
  clearTimeout(timer);
  showProgress();
  if (!isWorking()) return;
  timer = setTimeout(() => {
    isDue = true;
    relay.refresh();
  }, delay);
}

/** @param {Answer} answer */
function followReply(answer) {
  const { work, pending, path, subject, edits, busy } = answer;
  // The progress of a job is null if the browser has it already.
  jobs = Object.fromEntries(Object.entries(work).map(([name, progress]) => [name, progress ?? jobs[name]]));
  unfinished = pending ? answer : null;
  // Only an edit that asks for other work undoes a stop. A change of view does not, nor a visit to another page.
  if (edits.length && stops.get(path) !== subject) stops.delete(path);
  isStopped = stops.get(path) === subject;
  patience = busy ? Math.min(2 * patience + REST_MS, MOST_PATIENCE_MS) : 0;
  if (relay.isEditing()) showProgress();
  else proceedAfter(edits.length ? REST_MS : patience * (0.5 + Math.random()));
}

function dropWork() {
  unfinished = null;
  isStopped = false;
  proceedAfter(0);
}

function stopOrResume() {
  if (!unfinished) return;
  const { values, path, subject } = unfinished;
  // Work whose result so far is to be kept names a switch, and Stop turns that off.
  if (values.stop) {
    relay.act({ [values.stop]: false });
    return;
  }
  isStopped = !isStopped;
  if (isStopped) stops.set(path, subject);
  else stops.delete(path);
  proceedAfter(0);
}

export function startWork() {
  on("reply", followReply);
  // A part whose kernel is not ready is still due. A request without it would succeed, and the waiting card would flicker.
  on("compiling", (waits) => {
    isDue ||= waits;
  });
  on("failure", () => {
    jobs = {};
    dropWork();
  });
  on("navigate", dropWork);
  listen("click", "#stop", stopOrResume);
}
