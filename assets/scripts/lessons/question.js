// A step's question: taking the student's answer, showing the verdict, and keeping both.
/** @import { Answer, Fields } from "../core/types.js" */
import { all, around, byId, inputById, listen, one } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { emit, on } from "../core/events.js";
import { viewValue } from "../core/links.js";
import { relay } from "../core/relay.js";
import { withCursor } from "../navigation/history.js";
import { judged, readNumber } from "./judging.js";
import { keepRecord, recordOf } from "./records.js";

const OF_AN_ANSWER = { right: "Right.", wrong: "Not quite.", given: "" };
const OF_A_GOAL = { right: "Goal reached.", wrong: "Not reached yet.", given: "" };

/** It is true while an answer of the student's own is on its way, and not one that a link has brought. */
let isGiving = false;
/** It is true once a slider has been moved in this step. */
let hasMoved = false;
/** @type {Answer | null} */
let last = null;

/**
 * @param {Fields} question
 * @param {string} link
 */
function showVerdict(question, link) {
  for (const choice of all("button.choice")) {
    choice.ariaPressed = String(choice.dataset.guess === viewValue(link, "guess"));
  }
  if (document.getElementById("typed")) inputById("typed").value ||= viewValue(link, "typed") ?? "";
  document.getElementById("goal")?.classList.toggle("reached", question.reached);
  const answer = judged(question, link);
  if (question.kind === "goal") byId("guess-1").hidden = answer !== null;
  if (!answer) return;
  const verdict = question.settled ? answer.verdict : "given";
  byId("verdict").textContent = (question.kind === "goal" ? OF_A_GOAL : OF_AN_ANSWER)[verdict];
  around(byId("verdict"), ".answer").className = `answer ${verdict}`;
}

/** @param {Record<string, number>} edits */
function give(edits) {
  isGiving = true;
  relay.act(edits);
}

function giveTypedNumber() {
  const { number, problem } = readNumber(inputById("typed").value);
  byId("typed-problem").textContent = problem;
  byId("typed").ariaInvalid = problem ? "true" : null;
  if (!problem) give({ typed: number, guess: 1 });
}

/** @param {Fields} question */
function bringVerdictIntoView({ kind }) {
  // On a phone the sliders follow the answer, and should come into view with it.
  const isStacked = getComputedStyle(one(".guide")).display === "contents";
  around(byId("verdict"), ".answer").scrollIntoView({ block: isStacked && kind !== "goal" ? "start" : "nearest" });
}

/** An answer counts once all is at rest. A goal's verdict stays, whatever is tried afterwards. */
function keepAnswer() {
  if (!last?.question?.settled || currentDrag() || relay.isEditing()) return;
  const { question, link } = last;
  const before = recordOf(question.id);
  const answer = judged(question, link);

  if (isGiving && answer) {
    isGiving = false;
    keepRecord(question.id, {
      ...answer,
      first: before?.first ?? answer.given,
      tries: (before?.tries ?? 0) + 1,
      time: new Date().toISOString(),
      link: withCursor(link),
    });
    emit("answered");
    bringVerdictIntoView(question);
  } else if (!isGiving && question.reached && hasMoved && (before?.verdict !== "right" || !answer)) {
    give({ guess: 1 });
  } else if (question.kind === "number" && before && answer?.given === before.given) {
    // A right number is computed, and a later release may find another.
    if (answer.verdict !== before.verdict) keepRecord(question.id, { ...before, verdict: answer.verdict });
  }
}

export function startQuestions() {
  on("navigate", () => {
    isGiving = false;
    hasMoved = false;
    last = null;
  });
  on("reply", (answer) => {
    last = answer;
    hasMoved ||= answer.edits.length > 0;
    if (answer.question) showVerdict(answer.question, answer.link);
  });
  on("settled", keepAnswer);
  on("release", keepAnswer);
  listen("click", "[data-guess]", (button) => give({ guess: Number(button.dataset.guess) }));
  listen("click", "#check", giveTypedNumber);
  listen("keydown", "#typed", (_, { key }) => {
    if (key === "Enter") giveTypedNumber();
  });
}
