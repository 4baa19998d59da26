// Reading the compressed blocks of a saved file, which `web/offline/document.py` writes.
/** @import { Fields } from "../core/types.js" */
import { all, dataOf } from "../core/dom.js";
import { bytesOf } from "../core/numbers.js";

/**
 * One state of a saved file, or a part of a large one.
 * @typedef {object} Block
 * @property {string} scene The page, or a lesson's step or text.
 * @property {number[]} at The index of each working control's value.
 * @property {string} link
 * @property {() => Promise<{replies?: Fields, slots?: Fields}>} read It returns the replies by their look, and the
 *   slots' HTML by their name and mark.
 */

/**
 * Return the text that an element holds as gzip in base64.
 * @param {Element} element
 */
export function textOf(element) {
  const packed = new Blob([bytesOf(element.textContent)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text();
}

/**
 * A block's first line lists the packed arrays, which its replies name by their number.
 * @param {Element} element
 */
async function contentOf(element) {
  const [listed, record] = (await textOf(element)).split("\n");
  const arrays = JSON.parse(listed);
  return JSON.parse(record.replace(/"bdata":(\d+)/g, (_, index) => `"bdata":"${arrays[index]}"`));
}

/** @returns {Block[]} */
export function blocksOfDocument() {
  return all("[data-state]").map((element) => {
    const [scene, ...indices] = dataOf(element, "state").split(" ");
    return { scene, at: indices.map(Number), link: dataOf(element, "link"), read: () => contentOf(element) };
  });
}
