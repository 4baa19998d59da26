// Writing the server's words into the page.
import { make } from "./dom.js";

/** @type {WeakMap<Element, string>} */
const written = new WeakMap();

/**
 * Split a text so that every second part is a subscript, as the G of v_G is.
 * @param {string} text
 */
export function splitAtSubscripts(text) {
  // The name of a column, such as R_1_2, stays as it is typed.
  return text.replace(/((?:^|[^\p{L}\p{N}])\p{L})_([\p{L}\p{N}⊥]+)(?![\p{L}\p{N}⊥]|_\d)/gu, "$1\0$2\0").split("\0");
}

/**
 * Return the parts as children for an element, with every second one set as a subscript.
 * @param {string[]} parts
 */
export function withSubscripts(parts) {
  return parts.map((part, index) => (index % 2 ? make("sub", {}, part) : part));
}

/**
 * Show a text, which is never read as HTML. It gets its subscripts, unless the element has the class `plain`.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (written.get(element) === text) return;
  written.set(element, text);
  element.replaceChildren(...withSubscripts(element.matches(".plain") ? [text] : splitAtSubscripts(text)));
}

/**
 * Return the words of something that was thrown.
 * @param {unknown} error
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
