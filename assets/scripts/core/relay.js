// The relay keeps one request in flight. Edits wait here while the server is busy or unreachable, and none is lost.
/** @import { Edit, Outcome, Place, Reply, Request, Transport, Wishes } from "./types.js" */
import { renameOnStage } from "../navigation/query.js";
import { emit } from "./events.js";
import { pause } from "./pause.js";

const RETRY_MS = 1500;
const COMPILING_MS = 400;
const MOST_EDITS = 30;

/**
 * A request that is on its way.
 * @typedef {object} Flight
 * @property {Place} place The state that it starts from.
 * @property {Edit[]} edits All its edits.
 * @property {Edit[]} fresh Those that are sent for the first time.
 * @property {Request} request
 */

/**
 * The page that has answered in place of the one that was asked, as the playground does for a table.
 * @typedef {object} Moved
 * @property {string} path
 * @property {Record<string, string>} names The plots and controls that have another name there.
 */

export class Relay {
  /** @type {{transport: Transport, wishes: (edited: boolean) => Wishes} | null} */
  #connection = null;
  /** @type {Place | null} The state that the next request starts from. */
  #place = null;
  /** @type {Edit[]} The edits that have not been sent. */
  #waiting = [];
  /** @type {Edit[]} Edits that were refused or not heard. They go with each later one, which may make them valid. */
  #held = [];
  /** @type {Flight | null} */
  #flight = null;
  #isWanted = false;

  /**
   * @param {Transport} transport
   * @param {(edited: boolean) => Wishes} wishes It is called once for each request, and told whether that has new edits.
   */
  connect(transport, wishes) {
    this.#connection = { transport, wishes };
  }

  get #connected() {
    if (!this.#connection) throw new Error("The relay has no transport.");
    return this.#connection;
  }

  /**
   * Return the URL of a page's state.
   * @type {Transport["address"]}
   */
  address = (path, link, query) => this.#connected.transport.address(path, link, query);

  /**
   * Go to another state, and drop all edits of the last one.
   * @param {string} path
   * @param {string} link
   * @param {Edit[]} [edits] The edits to begin with.
   */
  open(path, link, edits = []) {
    this.#place = { path, link };
    this.#waiting = edits;
    this.#held = [];
    this.refresh();
  }

  /**
   * Set a control's value. It replaces a value of the same control that is still waiting.
   * @param {string} key
   * @param {unknown} value
   */
  edit(key, value) {
    this.#held = this.#held.filter((edit) => edit.key !== key);
    if (this.#waiting.at(-1)?.key === key) this.#waiting.pop();
    this.#waiting.push({ key, value, action: false });
    this.refresh();
  }

  /**
   * Make one or more actions, in one request.
   * @param {Record<string, unknown>} values
   */
  act(values) {
    this.#held = [];
    this.#waiting.push(...actions(values));
    this.refresh();
  }

  /** Ask for the present state again. */
  refresh() {
    this.#isWanted = true;
    this.#send();
  }

  /** Give up the edits that were refused, so that their controls show the state again. */
  dropRefused() {
    this.#held = [];
    this.refresh();
  }

  /**
   * Return whether a control holds a value that the state does not have.
   * @param {string} key
   */
  isUnsettled(key) {
    return [...this.#waiting, ...this.#held].some((edit) => edit.key === key);
  }

  /** Return whether no request is on its way or due. */
  isIdle() {
    return !this.#flight && !this.#isWanted;
  }

  /** Return whether an edit is waiting or on its way. */
  isEditing() {
    return this.#waiting.length > 0 || Boolean(this.#flight?.fresh.length);
  }

  async #send() {
    const place = this.#place;
    if (this.#flight || !this.#isWanted || !place) return;
    const { transport, wishes } = this.#connected;
    const fresh = this.#waiting.splice(0, MOST_EDITS);
    const edits = [...this.#held.slice(-MOST_EDITS), ...fresh];
    /** @type {Request} */
    const request = { ...place, ...wishes(fresh.length > 0), edits: edits.map(({ key, value }) => [key, value]) };
    const flight = { place, edits, fresh, request };
    this.#flight = flight;
    this.#isWanted = this.#waiting.length > 0;

    const outcome = await transport.call(request).catch(() => null);
    emit("compiling", Boolean(outcome?.compiling));
    if (!outcome || outcome.compiling || outcome.must_wait) {
      emit("connection", outcome !== null);
      await pause(outcome?.compiling ? COMPILING_MS : RETRY_MS);
      this.#sendAgain(flight);
      return;
    }
    if (place === this.#place && !outcome.failed) await transport.fill(/** @type {Reply} */ (outcome));
    this.#land(flight, outcome);
  }

  /** @param {Flight} flight */
  #sendAgain(flight) {
    if (flight.place === this.#place) this.#waiting.unshift(...flight.fresh);
    this.#flight = null;
    this.refresh();
  }

  /**
   * Announce the outcome, unless the user has gone elsewhere meanwhile. The next request leaves before plots are drawn.
   * @param {Flight} flight
   * @param {Outcome} outcome
   */
  #land(flight, outcome) {
    this.#flight = null;
    emit("connection", true);
    if (flight.place === this.#place) {
      if (outcome.unheard) this.#hold(flight.edits);
      if (outcome.failed) emit("failure", outcome.failed);
      else this.#accept(flight, /** @type {Reply} */ (outcome));
    }
    this.#send();
    emit("settled");
  }

  /**
   * @param {Flight} flight
   * @param {Reply & {moved?: Moved}} reply
   */
  #accept({ place, edits, request }, reply) {
    const path = reply.moved?.path ?? place.path;
    if (reply.moved) renameOnStage(reply.moved.names);
    this.#place = { path, link: reply.link };
    const refused = edits.filter(({ key }) => key in reply.refused);
    this.#hold(refused.filter(({ key }) => key in reply.values));
    emit("reply", { ...reply, request, path, edits: edits.filter((edit) => !refused.includes(edit)) });
  }

  /**
   * Keep those of the edits that are controls' values, and that nothing has overtaken.
   * @param {Edit[]} edits
   */
  #hold(edits) {
    const isOvertaken = (/** @type {Edit} */ { key }) => this.#waiting.some((edit) => edit.action || edit.key === key);
    this.#held = edits.filter((edit) => !edit.action && !isOvertaken(edit));
  }
}

/**
 * Return an action for each key and its value.
 * @param {Record<string, unknown>} values
 * @returns {Edit[]}
 */
export function actions(values) {
  return Object.entries(values).map(([key, value]) => ({ key, value, action: true }));
}

/** The page's one relay. `app.js` connects it to a transport. */
export const relay = new Relay();
