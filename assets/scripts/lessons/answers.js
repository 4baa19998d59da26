// Showing what a student has answered: in the lessons' list, on the steps' dots, and on the page "Your answers".
/** @import { Answer } from "../core/types.js" */
/** @import { Line } from "./csv.js" */
/** @import { AnswerRecord } from "./records.js" */
import { all, dataOf, inputById, listen, make, one } from "../core/dom.js";
import { BYTE_ORDER_MARK, download } from "../core/download.js";
import { on } from "../core/events.js";
import { viewValue, withView } from "../core/links.js";
import { relay } from "../core/relay.js";
import { recall, store } from "../core/storage.js";
import { addressOf, go, here } from "../navigation/history.js";
import { forgetStep, lastLinkOfStep } from "../navigation/visits.js";
import { writeAnswers } from "./csv.js";
import { keepRecord, migrateRecords, recordOf } from "./records.js";

/** The words for each verdict, on the page and in the file. */
export const VERDICTS = { right: "right", wrong: "not right", given: "" };

/** Return the rows of the page "Your answers". */
export function answerRows() {
  return all(".answers [data-question]");
}

/** @param {HTMLElement} element */
function recordFor(element) {
  return recordOf(dataOf(element, "question"));
}

/**
 * Return the address of the state in which an answer was given. Its question may stand at another step by now.
 * @param {AnswerRecord} record
 * @param {HTMLElement} row
 */
function addressOfAnswer({ link }, row) {
  const step = dataOf(row, "step");
  return relay.address("/lessons", (viewValue(link, "step") ?? "1") === step ? link : withView(link, { step }));
}

/** @param {HTMLElement} row */
function fillRow(row) {
  const record = recordFor(row);
  const place = one(".given", row);
  place.className = `given plain ${record?.verdict ?? "open"}`;
  if (!record) {
    place.replaceChildren("Not answered");
    return;
  }
  // A choice is shown with its formulas set.
  const worded = (/** @type {string} */ words) => {
    const choice = all("[data-choice]", row).find(({ dataset }) => dataset.choice === words);
    return choice?.firstChild?.cloneNode(true) ?? words;
  };
  const facts = make("span");
  if (VERDICTS[record.verdict]) facts.append(`${VERDICTS[record.verdict]} · `);
  if (record.tries > 1)
    facts.append(`after ${record.tries} tries, of which the first was: `, worded(record.first), " · ");
  facts.append(new Date(record.time).toLocaleString());
  const anchor = make("a", { href: addressOfAnswer(record, row), className: "address" }, "Open this state");
  anchor.dataset.path = "/lessons";
  place.replaceChildren(make("b", {}, worded(record.given)), facts, anchor);
}

function showAnswers() {
  for (const row of answerRows()) fillRow(row);
  for (const dot of all(".steps [data-question]")) {
    const record = recordFor(dot);
    dot.classList.toggle("done", record !== null);
    dot.classList.toggle("wrong", record?.verdict === "wrong");
    dot.title = record ? "Answered" : "";
  }
  for (const count of all(".answered")) {
    const asked = JSON.parse(dataOf(count, "questions")).filter(Boolean);
    const done = asked.filter(recordOf).length;
    count.textContent = done ? ` · ${done} of ${asked.length} answered` : "";
  }
}

/** @param {Answer} answer */
function fillNewPage({ slots, path }) {
  if (!slots.page) return;
  for (const lesson of all("[data-questions]")) migrateRecords(JSON.parse(dataOf(lesson, "questions")));
  showAnswers();
  // In a new tab, a step comes back as it was answered.
  for (const anchor of /** @type {HTMLAnchorElement[]} */ (all("a[data-question]"))) {
    const record = recordFor(anchor);
    if (record && !lastLinkOfStep(anchor.hash.slice(1))) anchor.href = addressOf(path, record.link);
  }
  if (document.getElementById("student")) inputById("student").value = recall("localStorage", "student") ?? "";
  // On paper a link must be spelt out in full.
  for (const anchor of /** @type {HTMLAnchorElement[]} */ (all(".sheet a.address"))) {
    anchor.href = relay.address(path, anchor.hash.slice(1));
  }
}

/** The way to a text and back carries the step's state. */
function linkReadings() {
  const state = here();
  if (!state) return;
  for (const anchor of all("a[data-reading]")) {
    anchor.setAttribute("href", addressOf(state.path, withView(state.link, { reading: anchor.dataset.reading })));
  }
}

function clearAnswers() {
  const state = here();
  if (!state || !confirm("Clear the answers on this page? That cannot be undone.")) return;
  for (const row of answerRows()) {
    keepRecord(dataOf(row, "question"), null);
    forgetStep(dataOf(row, "question"));
  }
  go(state.path, withView("v=1", { lesson: viewValue(state.link, "lesson"), reading: "answers" }));
  showAnswers();
}

/**
 * @param {HTMLElement} row
 * @returns {Line}
 */
function lineOf(row) {
  const name = inputById("student").value.trim();
  const question = { name, lesson: dataOf(row, "lesson"), step: dataOf(row, "step"), question: dataOf(row, "words") };
  const record = recordFor(row);
  if (!record) return { ...question, verdict: "not answered", tries: "0" };
  return {
    ...question,
    answer: String(record.given),
    verdict: VERDICTS[record.verdict],
    first_answer: String(record.first),
    tries: String(record.tries),
    time: record.time,
    link: addressOfAnswer(record, row),
  };
}

export function startAnswers() {
  on("reply", fillNewPage);
  on("answered", showAnswers);
  on("settled", linkReadings);
  on("cursor-rest", linkReadings);
  listen("input", "#student", (box) => store("localStorage", "student", box.value));
  listen("click", "#clear-answers", clearAnswers);
  listen("click", "#download-answers", () => {
    download(BYTE_ORDER_MARK + writeAnswers(answerRows().map(lineOf)), "answers.csv");
  });
}
