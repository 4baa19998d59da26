// This stands in for the server in a saved file. It answers each request with the nearest state that the file holds.
/** @import { Fields, Reply, Request } from "../core/types.js" */
/** @import { Block } from "./saved-blocks.js" */

import { viewValue, withView } from "../core/links.js";
import { nameOfLook } from "../core/look-name.js";

/** These keys of a view say where the reader is, and not which state was computed. */
const READER_KEYS = { asked: "", step: "", cursor: "", guess: "", typed: "", hide: "", start: "", reading: "" };

const NOTES = {
  outdated: "This file does not have the question in that link, so its answer is not shown.",
  missing: "This file does not hold the state in that link, and shows its first.",
  needsServer: "That needs the dashboard; this is a saved page.",
  nearest: "This is the nearest value that the file holds.",
};

/** @typedef {Record<string, any[]>} Working The values of each working control, by its key. */
/** @typedef {{title: string, version: string, scenes: Record<string, Working>}} Contents */

/**
 * Where a reader is in the file, and what the reply has to say about how that came.
 * @typedef {object} Position
 * @property {string} scene
 * @property {number[]} at The index of each working control's value.
 * @property {Record<string, string | null>} answer The student's `guess` and `typed` number.
 * @property {boolean} isHidden It is true while a task hides its results.
 * @property {Set<string>} notes
 * @property {Record<string, string>} refused
 */

/**
 * Return the index of the value that is nearest to what was given, or -1 if that is neither one of them nor a number.
 * @param {any[]} values
 * @param {unknown} given
 */
export function nearestIndex(values, given) {
  const text = String(given);
  const exact = values.findIndex((value) => String(value) === text);
  if (exact >= 0) return exact;
  if (/^(∞|inf)/i.test(text)) return values.indexOf(null);
  const number = Number(text.trim().replace(",", ".").replace("−", "-") || Number.NaN);
  const distances = values.map((value) => (value === null ? Infinity : Math.abs(value - number)));
  return distances.indexOf(Math.min(...distances));
}

export class SavedStates {
  #contents;
  #blocks;
  /** @type {Working} The working controls of the scene that was shown last. */
  working = {};

  /**
   * @param {Contents} contents
   * @param {Block[]} blocks
   */
  constructor(contents, blocks) {
    this.#contents = contents;
    this.#blocks = blocks.map((block) => ({ ...block, state: withView(block.link, READER_KEYS) }));
  }

  /**
   * Return the position of a link. A state that is not here is its scene's first.
   * @param {string} link
   * @returns {Position}
   */
  #locate(link) {
    const { scenes } = this.#contents;
    const reading = viewValue(link, "reading");
    // A link from another copy of the lesson may name a question that has moved, or that is not here.
    const asked = reading === null ? viewValue(link, "asked") : null;
    const asking = asked ? this.#blocks.find((block) => viewValue(block.link, "asked") === asked) : undefined;
    const isOutdated = Boolean(asked) && !asking;
    const named = [reading, asking?.scene, viewValue(link, "step")];
    const scene = named.find((name) => name && Object.hasOwn(scenes, name)) ?? "1";

    const counts = Object.values(scenes[scene]).map((values) => values.length);
    const state = withView(link, READER_KEYS);
    const found = this.#blocks.find(
      (block) =>
        !isOutdated && block.scene === scene && block.state === state && block.at.every((i, n) => i < counts[n]),
    );
    const notes = new Set();
    if (isOutdated && viewValue(link, "guess") !== null) notes.add(NOTES.outdated);
    else if (!found && reading === null && new URLSearchParams(link).has("clusters.0.p")) notes.add(NOTES.missing);

    const answer = isOutdated ? "" : link;
    return {
      scene,
      at: found ? [...found.at] : counts.map(() => 0),
      answer: { guess: viewValue(answer, "guess"), typed: viewValue(answer, "typed") },
      isHidden: viewValue(link, "hide") === "true",
      notes,
      refused: {},
    };
  }

  /**
   * Move a position as an edit asks.
   * @param {Position} position
   * @param {string} key
   * @param {unknown} value
   */
  #edit(position, key, value) {
    const working = this.#contents.scenes[position.scene];
    if (Object.hasOwn(position.answer, key)) {
      position.answer[key] = String(value);
    } else if (key === "view.hide") {
      position.isHidden = false;
    } else if (key === "reset") {
      position.at.fill(0);
    } else if (!Object.hasOwn(working, key)) {
      position.notes.add(NOTES.needsServer);
    } else {
      const index = nearestIndex(working[key], value);
      if (index < 0) {
        position.refused[key] = "must be a number";
        return;
      }
      position.at[Object.keys(working).indexOf(key)] = index;
      if (String(working[key][index]) !== String(value).replace(",", ".")) position.notes.add(NOTES.nearest);
    }
  }

  /**
   * Return the replies and the slots of a position. A large state fills several blocks.
   * @param {Position} position
   * @returns {Promise<{replies: Record<string, Reply>, slots: Fields}>}
   */
  async #read({ scene, at }) {
    const blocks = this.#blocks.filter((block) => block.scene === scene && String(block.at) === String(at));
    const parts = await Promise.all(blocks.map((block) => block.read()));
    return {
      replies: Object.assign({}, ...parts.map(({ replies }) => replies)),
      slots: Object.assign({}, ...parts.map(({ slots }) => slots)),
    };
  }

  /**
   * @param {Request} request
   * @returns {Promise<Reply>}
   */
  async answer(request) {
    const { link, shapes } = request;
    const position = this.#locate(link);
    for (const [key, value] of request.edits) this.#edit(position, key, value);
    const { replies, slots } = await this.#read(position);
    const look = nameOfLook(request);
    const isRevealed = viewValue(link, "lesson") === null ? !position.isHidden : Boolean(position.answer.guess);
    const reply = (isRevealed && replies[`revealed ${look}`]) || replies[look];

    const isNewPage = shapes.page !== reply.shapes.page;
    const changed = Object.entries(reply.shapes).filter(([name, mark]) => isNewPage || shapes[name] !== mark);
    this.working = this.#contents.scenes[position.scene];
    return {
      ...reply,
      link: viewValue(link, "reading") === position.scene ? link : withView(reply.link, position.answer),
      title: this.#contents.title,
      slots: Object.fromEntries(changed.map(([name, mark]) => [name, slots[name + mark]])),
      notes: [...position.notes],
      refused: { ...reply.refused, ...position.refused },
      dialog: request.dialog && { problem: "this is a saved page, and that needs the dashboard" },
    };
  }
}
