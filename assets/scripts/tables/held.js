// The tables that this browser holds: storing them, finding them, and forgetting them in every tab.
import { inStore, resultOf } from "./database.js";

const MOST_HELD = 5;
const HELD_MS = 30 * 24 * 3600 * 1000;

/**
 * A user's table. Browsers store it in this form, so the form is part of the format.
 * @typedef {object} Table
 * @property {string} id This is all that a link holds of it.
 * @property {string} secret A server knows it by this, which is in no link.
 * @property {string} name
 * @property {number} time The time at which it was opened.
 * @property {ArrayBuffer} bytes
 * @property {string} [choices] Its choices of rows and columns, once the user has checked it.
 * @property {boolean} [unstored] It is true if the browser would not store it, so that only this tab has it.
 */

/** @type {Map<string, Table>} The tables that this tab has used, by their ids. */
const known = new Map();
/** @type {BroadcastChannel | undefined} */
let otherTabs;

/** @param {number} byteCount */
function randomHex(byteCount) {
  const bytes = crypto.getRandomValues(new Uint8Array(byteCount));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Table} table */
function isFresh({ time }) {
  return Date.now() - time < HELD_MS;
}

/**
 * @param {ArrayBuffer} one
 * @param {ArrayBuffer} other
 */
function areSameBytes(one, other) {
  const [first, second] = [new Uint8Array(one), new Uint8Array(other)];
  return first.length === second.length && first.every((byte, index) => byte === second[index]);
}

/** Return all tables, from the newest. Those that are too old or too many are deleted. */
export async function heldTables() {
  const stored = await inStore(async (store) => {
    /** @type {Table[]} */
    const tables = await resultOf(store.getAll());
    tables.sort((one, other) => other.time - one.time);
    const kept = tables.slice(0, MOST_HELD).filter(isFresh);
    for (const table of tables) if (!kept.includes(table)) store.delete(table.id);
    return kept;
  });
  return [...[...known.values()].filter((table) => table.unstored), ...(stored ?? [])];
}

/**
 * @param {string | null} id
 * @returns {Promise<Table | null>}
 */
export async function heldTable(id) {
  if (!id) return null;
  const table = known.get(id) ?? (await inStore((store) => resultOf(store.get(id))));
  if (!table || !isFresh(table)) return null;
  known.set(id, table);
  return table;
}

/**
 * Return the table for a file, which is not held yet. A file that is held already stays one table. A corrected one of
 * the same name begins with the choices of the last.
 * @param {File} file
 * @returns {Promise<Table>}
 */
export async function tableOf(file) {
  const name = file.name.slice(0, 200);
  const bytes = await file.arrayBuffer();
  const held = await heldTables();
  const same = held.find((other) => areSameBytes(bytes, other.bytes));
  const choices = (same ?? held.find((other) => other.name === name))?.choices;
  const secret = same?.name === name ? same.secret : randomHex(16);
  return { id: same?.id ?? randomHex(6), secret, name, time: Date.now(), bytes, choices };
}

/**
 * Keep a table, and return whether the browser has stored it.
 * @param {Table} table
 */
export async function hold(table) {
  const isStored = (await inStore((store) => resultOf(store.put(table)))) !== null;
  known.set(table.id, isStored ? table : { ...table, unstored: true });
  otherTabs?.postMessage({ changed: table.id });
  return isStored;
}

/**
 * Note a table's choices. It changes only a table that is still there, and so brings back none that is forgotten.
 * @param {string} id
 * @param {string} choices
 */
export function keepChoices(id, choices) {
  const table = known.get(id);
  if (!table || table.choices === choices) return;
  table.choices = choices;
  inStore(async (store) => {
    const stored = await resultOf(store.get(id));
    if (stored) store.put({ ...stored, choices });
  });
}

/**
 * Drop this tab's tables that have one of these ids or this name, and return them.
 * @param {string[]} ids
 * @param {string} name
 */
function drop(ids, name) {
  const gone = [...known.values()].filter((table) => ids.includes(table.id) || table.name === name);
  for (const { id } of gone) known.delete(id);
  return gone;
}

/**
 * Delete a table and its copies, and return them all. A copy has the same content, or is a version under the same name.
 * @param {Table} table
 */
export async function forgetTable({ id, name, bytes }) {
  const copies = (await heldTables()).filter((other) => other.name === name || areSameBytes(bytes, other.bytes));
  const ids = [id, ...copies.map((copy) => copy.id)];
  await inStore((store) => {
    for (const each of ids) store.delete(each);
  });
  drop(ids, name);
  otherTabs?.postMessage({ forgotten: ids, name });
  return copies;
}

/**
 * Keep in step with the other tabs.
 * @param {object} listeners
 * @param {(gone: Table[]) => void} listeners.forgotten Another tab has forgotten a table. This one has used `gone`.
 * @param {() => void} listeners.awoken This tab has slept in the browser's history, and has heard nothing meanwhile.
 */
export function followOtherTabs({ forgotten, awoken }) {
  otherTabs = new BroadcastChannel("lvqdash-tables");
  otherTabs.onmessage = ({ data }) => {
    if (data.changed && !known.get(data.changed)?.unstored) known.delete(data.changed);
    if (data.forgotten) forgotten(drop(data.forgotten, data.name));
  };
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted || !known.size) return;
    for (const [id, table] of known) if (!table.unstored) known.delete(id);
    awoken();
  });
}
