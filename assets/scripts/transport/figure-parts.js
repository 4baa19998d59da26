// The server sends only those parts of its figures that the browser lacks: see `web/framework/figure_parts.py`.
/** @import { Fields, Figure } from "../core/types.js" */

const MOST_KNOWN = 2000;

/** @typedef {{data: string[], layout: string, meta: string}} Outline The marks of a figure's parts. */

/** This keeps the parts of the last reply's figures, by their marks. */
export class FigureParts {
  /** @type {Map<string, Fields>} */
  #parts = new Map();

  /** Return the parts that a request may rely on. Hand them to `assemble` with its reply. */
  known() {
    return new Map([...this.#parts].slice(0, MOST_KNOWN));
  }

  /**
   * Return whole figures. A part that has not changed is the very object that it was before.
   * @param {Record<string, Outline>} outlines
   * @param {Record<string, Fields>} sent The parts that came with the reply.
   * @param {Map<string, Fields>} known The parts that its request has named.
   * @returns {Record<string, Figure>}
   */
  assemble(outlines, sent, known) {
    const parts = new Map();
    const take = (/** @type {string} */ mark) => {
      parts.set(mark, sent[mark] ?? known.get(mark));
      return parts.get(mark);
    };
    const figures = Object.entries(outlines).map(([name, { data, layout, meta }]) => [
      name,
      { data: data.map(take), layout: { ...take(layout), meta: take(meta) } },
    ]);
    this.#parts = parts;
    return Object.fromEntries(figures);
  }
}
