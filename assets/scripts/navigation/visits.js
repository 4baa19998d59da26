// What this tab remembers: a page or a lesson's step comes back as it was left, and a page takes the data of the last.
/** @import { Place } from "../core/types.js" */
import { recall, store } from "../core/storage.js";

/** A link with no other keys names a lesson's step, and no state of it. */
const BARE_KEYS = ["v", "view.lesson", "view.step", "view.asked", "end"];

/** @type {Map<string, string>} This stands in where a browser forbids storage. */
const known = new Map();

/** @param {string} key */
function remembered(key) {
  return known.get(key) ?? recall("sessionStorage", key) ?? "";
}

/**
 * @param {string} key
 * @param {string} value
 */
function remember(key, value) {
  if (known.get(key) !== value) store("sessionStorage", key, value);
  known.set(key, value);
}

/**
 * Return the key under which a lesson's step is remembered, or null if the link shows none.
 * @param {string} link
 */
function stepOf(link) {
  const keys = new URLSearchParams(link);
  if (!keys.has("view.lesson") || keys.has("view.reading")) return null;
  return `step:${keys.get("view.lesson")}:${keys.get("view.asked") ?? keys.get("view.step") ?? 1}`;
}

/** @param {Place & {hasScenario: boolean}} visit */
export function noteVisit({ path, link, hasScenario }) {
  remember(`link:${path}`, link);
  const step = stepOf(link);
  if (step) remember(step, link);
  const keys = new URLSearchParams(link);
  // The playground has clusters to hand on only while it draws its points from them.
  if (!hasScenario || (keys.get("task") === "data" && keys.get("dataset.name") !== "clusters")) return;
  remember("last", path);
  if (keys.get("task") !== "equilibrium") remember("last with time", path);
}

/**
 * Return the link with which a page was left, or an empty text.
 * @param {string} path
 */
export function lastLinkOf(path) {
  return remembered(`link:${path}`);
}

/**
 * Return the link with which a link's step was left, or an empty text.
 * @param {string} link
 */
export function lastLinkOfStep(link) {
  const step = stepOf(link);
  return step ? remembered(step) : "";
}

/**
 * Return the link to follow in place of this one. A bare link to a step leads to the state in which that was left.
 * @param {string} link
 */
export function resumed(link) {
  const isBare = [...new URLSearchParams(link).keys()].every((key) => BARE_KEYS.includes(key));
  return (isBare && lastLinkOfStep(link)) || link;
}

/**
 * Let the step with this question open afresh.
 * @param {string} question
 */
export function forgetStep(question) {
  remember(`step:${question}`, "");
}

/**
 * Return the links whose data a page takes in turn. An equilibrium cannot hand on a schedule, so the page before it does.
 * @param {string} path
 */
export function dataFor(path) {
  if (remembered("last") === path) return [];
  const sources = new Set([remembered("last with time"), remembered("last")]);
  return [...sources].filter((source) => source && source !== path).map(lastLinkOf);
}
