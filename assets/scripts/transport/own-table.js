// Naming the user's table in each request that needs it, and sending its file whenever the server lacks it.
/** @import { Fields, Outcome } from "../core/types.js" */
/** @import { Table } from "../tables/held.js" */
import { viewValue } from "../core/links.js";
import { pause } from "../core/pause.js";
import { sayWaiting } from "../page/notices.js";
import { heldTable } from "../tables/held.js";
import { callServer } from "./server.js";
import { upload } from "./upload.js";

const MOST_FAILURES = 5;
const RETRY_MS = 1500;
/** A request to the gallery with nothing in view costs the server nothing. */
const IDLE_REQUEST = { path: "/gallery" };

/** The uploads in a row that broke off although the server had said that it had room. */
let failures = 0;
/** @type {Table | null} The table for which the notice says that the page is waiting. */
let awaited = null;
/** @type {Table | null} The new table that the server is being asked to read, if any. */
let beingChecked = null;

/**
 * @param {Table} table
 * @param {string} words
 */
function sayOf(table, words) {
  awaited = words ? table : null;
  sayWaiting(words);
}

/**
 * @param {Fields} request
 * @param {Table} table
 * @returns {Promise<Outcome>}
 */
async function uploadOrWait(request, table) {
  const reading = `Reading ${table.name}…`;
  try {
    return await upload(request, table, {
      sending: (percent) => sayOf(table, `Sending ${table.name}: ${percent} %`),
      sent: () => awaited && sayOf(table, reading),
      slow: () => sayOf(table, `${reading} The server reads one table at a time, so this may take a while.`),
    });
  } catch (error) {
    // A server whose room was taken meanwhile hangs up without reading the file, which looks like a broken connection.
    failures++;
    if (failures < MOST_FAILURES) return { must_wait: true };
    failures = 0;
    throw error;
  }
}

/**
 * Make one attempt. If the outcome is `must_wait`, the user has been told so, and the caller asks again.
 * @param {Fields} plain
 * @param {Table} table
 * @param {boolean} isNew It is true if the browser does not hold the table yet.
 */
async function callWith(plain, table, isNew) {
  const request = { ...plain, table: { secret: table.secret, name: table.name, size: table.bytes.byteLength } };
  /** @type {Outcome | undefined} */
  let outcome;
  try {
    outcome = await callServer(request);
    if (!outcome.lacks_table) failures = 0;
    // It may have been forgotten while the server was asked.
    else if (isNew || (await heldTable(table.id))) outcome = await uploadOrWait(request, table);
    else outcome = await callServer(plain);
    return outcome;
  } finally {
    const busy = `The server is busy with other people's tables. ${table.name} is waiting for its turn…`;
    sayOf(table, outcome?.must_wait ? busy : "");
  }
}

/**
 * Return whether a link shows the user's own table. Those of the first release say so in their view.
 * @param {string} link
 */
export function isOnOwnTable(link) {
  const keys = new URLSearchParams(link);
  return keys.get("task") === "data" ? !keys.has("dataset.name") : viewValue(link, "source") === "own";
}

/**
 * Return the id of the table that a request needs, if any. A link keeps that id while other data are shown.
 * @param {Fields} request
 * @returns {string | null}
 */
export function tableNeededBy({ link, edits }) {
  /** @type {Map<string, any>} */
  const edited = new Map(edits);
  if (edited.has("view.table")) return edited.get("view.table");
  const isPinned = /&pin\d\.dataset\.name=&/.test(link);
  const mayShowIt = isOnOwnTable(link) || isPinned || ["source", "reset", "preset"].some((key) => edited.has(key));
  return mayShowIt ? viewValue(link, "table") : null;
}

/**
 * Do as `callServer`, with the user's table if the request needs it.
 * @param {Fields} request
 * @returns {Promise<Outcome>}
 */
export async function callWithTable(request) {
  const id = tableNeededBy(request);
  // Without a table nothing is awaited, so that the request leaves before the last reply is drawn.
  const table = id ? await heldTable(id) : null;
  if (!table) {
    if (awaited && awaited !== beingChecked) sayOf(awaited, "");
    return callServer(request);
  }
  const outcome = await callWith(request, table, false);
  return outcome.table_problem ? { failed: `${table.name} cannot be read: ${outcome.table_problem}.` } : outcome;
}

/**
 * Have the server read a new table, and wait for its turn if need be. Return null if a later table takes its place.
 * @param {Table} table
 * @returns {Promise<Outcome | null>}
 */
export async function checkTable(table) {
  beingChecked = table;
  if (!awaited) sayOf(table, `Reading ${table.name}…`);
  const check = () => callWith(IDLE_REQUEST, table, true).catch(() => ({ failed: "the server cannot be reached" }));
  /** @type {Outcome} */
  let outcome = await check();
  while (outcome.must_wait && beingChecked === table) {
    await pause(RETRY_MS * (0.5 + Math.random()));
    outcome = await check();
  }
  if (beingChecked !== table) return null;
  beingChecked = null;
  return outcome;
}

/**
 * Ask the server to drop a table from its memory. If that fails, the table's time there runs out.
 * @param {Table} table
 */
export function forgetOnServer({ secret }) {
  callServer({ ...IDLE_REQUEST, table: { secret, forget: true } }).catch(() => {});
}
