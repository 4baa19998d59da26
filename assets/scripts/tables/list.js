// The list of the tables that this browser holds, wherever `controls.held_tables` has made a place for it.
/** @import { Table } from "./held.js" */
import { all, make, one } from "../core/dom.js";
import { heldTables } from "./held.js";

/** @param {number} bytes */
function sizeInWords(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {Table} table */
function entryOf({ id, name, time, bytes }) {
  const button = (/** @type {string} */ words, /** @type {string} */ className) =>
    make("button", { className, value: id, ariaLabel: `${words} ${name}` }, words);
  const facts = make("small", {}, `${sizeInWords(bytes.byteLength)} · ${new Date(time).toLocaleDateString()}`);
  return make("li", {}, make("span", {}, name), facts, button("Open", "open-held"), button("Forget", "forget-held"));
}

export async function listTables() {
  const tables = await heldTables();
  for (const place of all(".held")) {
    one("summary", place).dataset.count = String(tables.length || "none");
    one("ul", place).replaceChildren(...tables.map(entryOf));
  }
}
