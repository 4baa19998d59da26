// The transport of the live dashboard.
/** @import { Excuse, Fields, Outcome, Transport } from "../core/types.js" */
import { byId, dataOf } from "../core/dom.js";
import { callbackBody, callbackResult, fillSlots } from "./dash.js";
import { FigureParts } from "./figure-parts.js";

const PATIENCE_MS = 60_000;
/** A proxy answers with these while the server is away or busy. */
const PASSING_STATUSES = [408, 429, 502, 503, 504];

/**
 * Return the excuse for a response that is no reply, or null if it is one. It throws if asking again may help.
 * @param {number} status
 * @param {string | null} contentType
 * @returns {Excuse | null}
 */
export function excuseFor(status, contentType) {
  if (PASSING_STATUSES.includes(status)) throw new Error("not reached");
  if (status === 200 && contentType?.includes("json")) return null;
  if (status === 413) return { failed: "This is more than the server takes in one request. Ask for less, or go back." };
  // A proxy whose login has run out refuses, leads to its form (the status is then 0), or shows that as its reply.
  const needsLogin = status < 400 || [401, 403, 407].includes(status);
  const failed = needsLogin
    ? "The server asks you to log in again. Reload this page; its address holds your settings."
    : `The server answered with error ${status}, so the plots are out of date. Change a setting to try again, or reload this page.`;
  return { failed, unheard: true };
}

/** @type {Transport["address"]} */
export function serverAddress(path, link = "", query = "") {
  const fragment = link && link !== "v=1&end" ? `#${link}` : "";
  return `${location.origin}${dataOf(byId("app"), "prefix")}${path.slice(1)}${query}${fragment}`;
}

/**
 * Send one request to the server's callback. The fields that it leaves out have their defaults.
 * @param {Fields} request
 * @returns {Promise<Outcome>}
 */
export async function callServer(request) {
  const response = await fetch(serverAddress("/_dash-update-component"), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: callbackBody(request),
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  return excuseFor(response.status, response.headers.get("Content-Type")) ?? callbackResult(await response.json());
}

/**
 * Return the live transport.
 * @param {(request: Fields) => Promise<Outcome>} send It does as `callServer`, and may add the user's table.
 * @returns {Transport}
 */
export function serverTransport(send) {
  const figureParts = new FigureParts();
  return {
    async call(request) {
      const known = figureParts.known();
      const { outlines, parts, ...outcome } = /** @type {Fields} */ (
        await send({ ...request, known_parts: [...known.keys()] })
      );
      return outlines ? { ...outcome, figures: figureParts.assemble(outlines, parts, known) } : outcome;
    },
    fill: fillSlots,
    address: serverAddress,
  };
}
