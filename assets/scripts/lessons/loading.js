// Loading a file of answers that a student has downloaded before.
/** @import { Line } from "./csv.js" */
/** @import { Verdict } from "./records.js" */
import { byId, dataOf, inputById, listen, listenForFile } from "../core/dom.js";
import { emit, on } from "../core/events.js";
import { viewValue, withView } from "../core/links.js";
import { store } from "../core/storage.js";
import { go } from "../navigation/history.js";
import { forgetStep } from "../navigation/visits.js";
import { sayNote, sayProblem } from "../page/notices.js";
import { answerRows, VERDICTS } from "./answers.js";
import { delimiterOf, readAnswers } from "./csv.js";
import { keepRecord, recordOf } from "./records.js";

const LARGEST_FILE = 5e6;
const NOT_ANSWERS = "it is not a file of answers as Download saves it, in UTF-8 and with its column of links";

/** @type {File | null} A file that waits for the page "Your answers". */
let dropped = null;

/**
 * Return the row of a line's question, which its link names. Where it does not, the words and the step must do.
 * @param {Line} line
 * @param {string} link
 */
function rowFor({ question, step }, link) {
  const ofLesson = answerRows().filter((row) => dataOf(row, "question").startsWith(`${viewValue(link, "lesson")}:`));
  const asked = viewValue(link, "asked");
  if (asked !== null) return ofLesson.find((row) => dataOf(row, "question").endsWith(`:${asked}`));
  const squeezed = (words = "") => words.replace(/\s+/g, " ").trim();
  const alike = ofLesson.filter((row) => squeezed(row.dataset.words) === squeezed(question));
  return alike.length === 1 ? alike[0] : alike.find((row) => row.dataset.step === step);
}

/** @param {string} words */
function verdictFor(words) {
  const verdicts = /** @type {Verdict[]} */ (Object.keys(VERDICTS));
  return verdicts.find((verdict) => VERDICTS[verdict] === words.trim().toLowerCase()) ?? "given";
}

/**
 * Keep a line's answer, and return what became of it. Of two answers to one question, the later stays.
 * @param {Line} line
 */
function take(line) {
  const link = line.link.slice(line.link.indexOf("#") + 1);
  const id = rowFor(line, link)?.dataset.question;
  if (!id) return "foreign";
  const time = new Date(Date.parse(line.time) || 0).toISOString();
  const before = recordOf(id);
  if (before && before.time >= time) return "known";
  const tries = Math.max(Number.parseInt(line.tries, 10) || 1, 1);
  keepRecord(id, {
    given: line.answer ?? "",
    verdict: verdictFor(line.verdict),
    first: line.first_answer,
    tries,
    time,
    link,
  });
  forgetStep(id);
  return "loaded";
}

/** @param {File} file */
async function load(file) {
  const lines = file.size <= LARGEST_FILE ? readAnswers(await file.text()) : [];
  if (!lines.some((line) => "link" in line)) {
    sayProblem(`${file.name} was not loaded: ${NOT_ANSWERS}.`);
    return;
  }
  const counts = { loaded: 0, known: 0, foreign: 0 };
  for (const line of lines) if (line.link.includes("#")) counts[take(line)]++;
  const student = inputById("student");
  if (!student.value) {
    student.value = (lines[0].name ?? "").slice(0, 100);
    store("localStorage", "student", student.value);
  }

  const words = [`Answers loaded from ${file.name}: ${counts.loaded}.`];
  if (counts.known) words.push(`Here already, or answered again since: ${counts.known}.`);
  if (counts.foreign) {
    words.push(`Not loaded, since their questions have changed or are not on this page: ${counts.foreign}.`);
  }
  sayProblem("");
  sayNote(words.join(" "));
  emit("answered");
}

/**
 * Return whether a file that was dropped on any page is one of answers. If so, go to "Your answers" and load it there.
 * @param {File} file
 */
export async function openAnswers(file) {
  if (!delimiterOf(await file.slice(0, 1000).text())) return false;
  dropped = file;
  go("/lessons", withView("v=1", { reading: "answers" }));
  return true;
}

export function startLoading() {
  on("settled", () => {
    if (!dropped || !document.getElementById("student")) return;
    load(dropped);
    dropped = null;
  });
  listen("click", "#load-answers", () => byId("answers-file").click());
  listenForFile("#answers-file", load);
}
