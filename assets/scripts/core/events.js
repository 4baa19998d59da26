// The news that one module announces to any others. A listener only reads what it is told.
/** @import { Plot } from "../plots/plot.js" */
/** @import { Answer, Place } from "./types.js" */

/**
 * Each topic, with what its listeners are told.
 * @typedef {object} Topics
 * @property {void} departure The user is about to follow a link. The page is still as it was.
 * @property {Place & {plot: string | null}} navigate The user has gone to another link, and perhaps to one of its plots.
 * @property {Answer} reply A reply has come, and its slots are in the document.
 * @property {string} failure A request has failed, for this reason.
 * @property {void} settled A reply or a failure has been handled, and the next request, if any, is on its way.
 * @property {boolean} connection The server was reached, or it was not.
 * @property {boolean} compiling The page waits for its kernels, or it does not.
 * @property {void} look The look has changed.
 * @property {void} grab A drag has begun.
 * @property {void} release A drag has ended.
 * @property {number | null} cursor The line across the plots stands at this value, or there is none.
 * @property {void} cursor-rest The player has stopped.
 * @property {Plot} drawn This plot has been drawn or sketched.
 * @property {string} dialog The dialog with this id has been opened.
 * @property {void} answered The student's stored answers have changed.
 */

// An exception in one listener of an EventTarget is reported, and does not keep the news from the others.
const listeners = new EventTarget();

/**
 * @template {keyof Topics} Topic
 * @param {Topic} topic
 * @param {(news: Topics[Topic]) => unknown} listener
 */
export function on(topic, listener) {
  listeners.addEventListener(topic, (event) => {
    listener(/** @type {CustomEvent} */ (event).detail);
  });
}

/**
 * Tell the topic's listeners, in the order in which they began to listen.
 * @template {keyof Topics} Topic
 * @param {Topic} topic
 * @param {Topics[Topic]} [news]
 */
export function emit(topic, news) {
  listeners.dispatchEvent(Object.assign(new Event(topic), { detail: news }));
}
