// Asking the server for something once, such as an export or a QR code: see `DialogRequest` in `framework/request.py`.
/** @import { Answer, Fields } from "../core/types.js" */
import { on } from "../core/events.js";
import { relay } from "../core/relay.js";

/** @type {{asked: Fields, resolve: (given: Fields) => void, reject: (error: Error) => void}[]} */
let queue = [];

/**
 * Return the server's `DialogReply`, with `busy` added. The question goes with each request until it is answered,
 * which may have to wait for long work. After the user has gone to another link, the promise stays open for good.
 * @param {Fields} asked
 * @returns {Promise<Fields>}
 */
export function ask(asked) {
  return new Promise((resolve, reject) => {
    // A click on a point goes ahead of an export that is waiting.
    if (asked.kind === "point") queue.unshift({ asked, resolve, reject });
    else queue.push({ asked, resolve, reject });
    relay.refresh();
  });
}

/** Return the question that the next request carries, if any is open. */
export function openQuestion() {
  return queue.at(0)?.asked;
}

/** @param {Answer} answer */
function hear({ dialog, request, busy }) {
  if (!dialog || request.dialog !== openQuestion()) return;
  const [{ resolve, reject }] = queue.splice(0, 1);
  if (dialog.problem) reject(new Error(dialog.problem));
  else resolve({ ...dialog, busy });
  if (queue.length) queueMicrotask(() => relay.refresh());
}

export function startAsking() {
  on("reply", hear);
  on("failure", (problem) => {
    for (const { reject } of queue.splice(0)) reject(new Error(problem));
  });
  on("navigate", () => {
    queue = [];
  });
}
