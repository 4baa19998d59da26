// A student's answers, as the browser keeps them. A question's id is LESSON:WORDING-SETTING.
import { viewValue, withView } from "../core/links.js";
import { range } from "../core/numbers.js";
import { recall, store } from "../core/storage.js";

const MOST_STEPS = 30;

/** @typedef {"right" | "wrong" | "given"} Verdict An answer is only "given" where none is right or wrong. */

/**
 * One question's answer. Browsers store it in this form, so the form is part of the format.
 * @typedef {object} AnswerRecord
 * @property {string} given The words of the last answer.
 * @property {Verdict} verdict
 * @property {string} first The words of the first answer.
 * @property {number} tries
 * @property {string} time The time of the last answer, in ISO 8601.
 * @property {string} link The state in which it was given. It names the question.
 */

/** @type {Map<string, string>} This stands in where a browser forbids storage. */
const known = new Map();

/**
 * @param {string} id
 * @returns {AnswerRecord | null}
 */
export function recordOf(id) {
  return JSON.parse(recall("localStorage", `answer:${id}`) || known.get(id) || "null");
}

/**
 * Keep a question's answer, or delete it if the record is null.
 * @param {string} id
 * @param {AnswerRecord | null} record
 */
export function keepRecord(id, record) {
  let text = "";
  if (record) {
    const asked = id.slice(id.lastIndexOf(":") + 1);
    const link = viewValue(record.link, "asked") === null ? withView(record.link, { asked }) : record.link;
    text = JSON.stringify({ ...record, link });
  }
  known.set(id, text);
  store("localStorage", `answer:${id}`, text);
}

/** @param {string} id */
function partsOf(id) {
  const colon = id.lastIndexOf(":");
  return { lesson: id.slice(0, colon), wording: id.slice(colon + 1).split("-")[0] };
}

/**
 * Move the answers that are stored under the older key LESSON:STEP:WORDING to their questions' ids.
 * @param {(string | null)[]} ids The question of each step of one lesson, with null for a step without one.
 */
export function migrateRecords(ids) {
  for (const [index, id] of ids.entries()) {
    if (!id || recordOf(id)) continue;
    const { lesson, wording } = partsOf(id);
    const keyAt = (/** @type {number} */ stepIndex) => `${lesson}:${stepIndex + 1}:${wording}`;
    const alike = /** @type {string[]} */ (ids.filter((other) => other && partsOf(other).wording === wording));
    const old = range(MOST_STEPS).map(keyAt).filter(recordOf);
    // Questions that are worded alike are told apart by their order if all were answered, and else by their place.
    let moves = alike.map((each, n) => ({ to: each, from: old[n] }));
    if (old.length !== alike.length) moves = [{ to: id, from: alike.length > 1 ? keyAt(index) : old[old.length - 1] }];
    for (const { to, from } of moves) {
      if (recordOf(to) || !old.includes(from)) continue;
      keepRecord(to, recordOf(from));
      keepRecord(from, null);
    }
  }
}
