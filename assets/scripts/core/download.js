import { make } from "./dom.js";

/** A spreadsheet misreads the Greek letters of a CSV file that does not begin with this. */
export const BYTE_ORDER_MARK = "\ufeff";

/**
 * Have the browser save a file, whose name is "lvqdash-" and this `ending`.
 * @param {string | Blob} content
 * @param {string} ending
 */
export function download(content, ending) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: `lvqdash-${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
