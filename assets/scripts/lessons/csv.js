// The CSV file of a student's answers. docs/teaching.md describes its columns.

const COLUMNS = ["name", "lesson", "step", "question", "answer", "verdict", "first_answer", "tries", "time", "link"];

/** @typedef {Record<string, string>} Line The cells of one line, by their column. */

/**
 * Return a cell in quotes. A spreadsheet would run text that begins like a formula, so that gets an apostrophe.
 * @param {string} text
 */
function cellOf(text) {
  const isLikeFormula = /^[=+\-@\t\r]/.test(text) && !/^[+-]?[\d.]+(e[+-]?\d+)?$/.test(text);
  return `"${isLikeFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** @param {Line[]} lines A cell that a line lacks stays empty. */
export function writeAnswers(lines) {
  const rows = lines.map((line) => COLUMNS.map((column) => cellOf(line[column] ?? "")));
  return [COLUMNS, ...rows].map((cells) => `${cells.join(",")}\r\n`).join("");
}

/**
 * Return the delimiter of a file of answers, which a spreadsheet may have changed, or undefined for any other file.
 * @param {string} text
 */
export function delimiterOf(text) {
  const [head] = text.split("\n", 1);
  return /verdict/i.test(head) && /first_answer/i.test(head) ? /[,;\t]/.exec(head)?.[0] : undefined;
}

/**
 * Return the lines of a file of answers. Any other file has none.
 * @param {string} text
 * @returns {Line[]}
 */
export function readAnswers(text) {
  const delimiter = delimiterOf(text);
  if (!delimiter) return [];
  const cells = new RegExp(`(?: *"((?:[^"]|"")*)" *|([^${delimiter}\r\n]*))(${delimiter}|\r\n|\n|\r|$)`, "gy");
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, ending] of text.matchAll(cells)) {
    const cell = quoted?.replaceAll('""', '"') ?? plain.trim();
    rows[rows.length - 1].push(cell.replace(/^'(?=[=+\-@\t\r])/, ""));
    if (ending !== delimiter) rows.push([]);
  }
  const [head, ...body] = rows.filter((row) => row.some(Boolean));
  const columns = head.map((name) => name.trim().toLowerCase());
  return body.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index] ?? ""])));
}
