// The notice says what went wrong: a lost connection, a damaged link, or a value that is not allowed.
// It also says what else an edit has changed, and what the page is waiting for.
/** @import { Answer } from "../core/types.js" */
import { byId, listen } from "../core/dom.js";
import { on } from "../core/events.js";
import { relay } from "../core/relay.js";
import { write } from "../core/text.js";

const UNREACHED = "The server cannot be reached, so the plots are out of date. Your changes are kept; trying again…";
const MOST_FAULTS = 3;

/** The notice's lines, from the top. An empty one is left out. */
const lines = { connection: "", waiting: "", problem: "", refusal: "", note: "" };
/** @type {string | undefined} The key of the edit that the note is about. */
let notedKey;

/** @param {Partial<typeof lines>} changes */
function say(changes) {
  const before = JSON.stringify(lines);
  Object.assign(lines, changes);
  if (JSON.stringify(lines) === before) return;
  const text = Object.values(lines).filter(Boolean).join("\n");
  byId("notice").hidden = !text;
  byId("notice").classList.toggle("calm", !lines.connection && !lines.problem && !lines.refusal);
  byId("dismiss").hidden = Boolean(lines.connection) || text === lines.waiting;
  document.body.classList.toggle("offline", Boolean(lines.connection));
  // An underscore in the name of a file is no subscript.
  byId("notice-text").classList.toggle("plain", !/\bv_\w+\b(?!\.\w)/.test(text));
  write(byId("notice-text"), text);
}

/**
 * Say what is wrong with a file or a link, until the next edit. An empty text takes it back.
 * @param {string} problem
 */
export function sayProblem(problem) {
  say({ problem });
}

/**
 * Say calmly what has happened.
 * @param {string} note
 */
export function sayNote(note) {
  say({ note });
}

/**
 * Say what the page is waiting for. It cannot be dismissed, and an empty text takes it back.
 * @param {string} waiting
 */
export function sayWaiting(waiting) {
  say({ waiting });
}

function dismiss() {
  say({ problem: "", refusal: "", note: "" });
}

/** @param {string} key */
function nameOfControl(key) {
  /** @type {HTMLInputElement | null} */
  const input = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return (input?.ariaLabel ?? input?.labels?.[0]?.textContent ?? input?.textContent ?? "").replace(", typed", "");
}

/** @param {string[]} faults */
function damageOf(faults) {
  const more = faults.length > MOST_FAULTS ? ` (and ${faults.length - MOST_FAULTS} more)` : "";
  return `This link is damaged, and was opened as far as possible: ${faults.slice(0, MOST_FAULTS).join("; ")}${more}.`;
}

/** @param {Answer} answer */
function sayReply({ faults, refused, notes, edits }) {
  if (faults.length) sayProblem(damageOf(faults));
  else if (edits.length) sayProblem("");

  const refusals = Object.entries(refused).map(([key, why]) => [nameOfControl(key), why].filter(Boolean).join(": "));
  say({ refusal: refusals.map((refusal) => `${refusal}.`).join("\n") });

  // A note outlasts the rest of the drag that caused it.
  const last = edits.at(-1);
  const isOtherEdit = last && (last.action || last.key !== notedKey);
  if (notes.length || isOtherEdit) sayNote(notes.join("\n"));
  if (notes.length) notedKey = last?.key;
}

export function startNotices() {
  on("connection", (reached) => say({ connection: reached ? "" : UNREACHED }));
  on("compiling", (waits) => {
    byId("compiling").hidden = !waits;
    document.body.classList.toggle("compiling", waits);
  });
  on("failure", (refusal) => say({ refusal }));
  on("navigate", dismiss);
  on("reply", sayReply);
  listen("click", "#dismiss", () => {
    dismiss();
    relay.dropRefused();
  });
}
