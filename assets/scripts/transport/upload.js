// Sending a request together with the file of the user's table.
/** @import { Fields, Outcome } from "../core/types.js" */
/** @import { Table } from "../tables/held.js" */
import { excuseFor, serverAddress } from "./server.js";

const STALLED_MS = 60_000;
const READING_MS = 180_000;
const SLOW_MS = 3000;

/**
 * An upload may take as long as it needs, provided that it moves. Unlike fetch, XMLHttpRequest tells whether it does.
 * @param {Fields} request
 * @param {Table} table
 * @param {object} listeners
 * @param {(percent: number) => void} listeners.sending
 * @param {() => void} listeners.sent
 * @param {() => void} listeners.slow The server has had the file for a while.
 * @returns {Promise<Outcome>}
 */
export async function upload(request, table, { sending, sent, slow }) {
  const exchange = new XMLHttpRequest();
  let patienceTimer = 0;
  let slowTimer = 0;
  const allow = (/** @type {number} */ ms) => {
    clearTimeout(patienceTimer);
    patienceTimer = setTimeout(() => exchange.abort(), ms);
  };
  exchange.upload.onprogress = ({ loaded, total }) => {
    allow(STALLED_MS);
    if (loaded < total) sending(Math.floor((100 * loaded) / total));
  };
  exchange.upload.onload = () => {
    allow(READING_MS);
    sent();
    slowTimer = setTimeout(slow, SLOW_MS);
  };
  const ended = new Promise((resolve) => exchange.addEventListener("loadend", resolve));
  allow(STALLED_MS);
  exchange.open("POST", serverAddress("/_table"));
  exchange.send(new Blob([JSON.stringify(request), "\n", table.bytes], { type: "application/octet-stream" }));
  await ended;
  clearTimeout(patienceTimer);
  clearTimeout(slowTimer);
  if (!exchange.status) throw new Error("not reached");
  return excuseFor(exchange.status, exchange.getResponseHeader("Content-Type")) ?? JSON.parse(exchange.responseText);
}
