// A figure that is a table is shown as HTML, so that it can be read aloud, copied and scrolled.
/** @import { Fields, Figure } from "../core/types.js" */
import { make } from "../core/dom.js";
import { withSubscripts } from "../core/text.js";

/** @param {Figure} figure */
export function isTable(figure) {
  return figure.data[0]?.type === "table";
}

/**
 * Of Plotly's markup, a cell has subscripts, and further lines that are set as asides.
 * @param {string} markup
 */
function linesOf(markup) {
  return markup
    .split("<br>")
    .map((line, index) => make(index ? "small" : "span", {}, ...withSubscripts(line.split(/<\/?sub>/))));
}

/**
 * Return the element that shows a trace of the type "table".
 * @param {Fields} trace
 */
export function listingOf({ header, cells }) {
  /** @type {string[][]} */
  const [names, ...columns] = cells.values;
  const heads = header.values.map((/** @type {string} */ head) => make("th", { scope: "col" }, ...linesOf(head)));
  const rows = names.map((name, row) => {
    const entries = columns.map((column) => make("td", {}, ...linesOf(column[row])));
    return make("tr", {}, make("th", { scope: "row" }, ...linesOf(name)), ...entries);
  });
  const table = make("table", {}, make("thead", {}, make("tr", {}, ...heads)), make("tbody", {}, ...rows));
  return make("div", { className: "listing worded", tabIndex: 0 }, table);
}
