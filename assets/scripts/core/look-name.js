/** @import { Look } from "./types.js" */

/**
 * Return the name of one of the six looks, such as "dark projector". A saved file keeps its replies under these names.
 * @param {Look} look
 */
export function nameOfLook({ dark, compact, projector }) {
  const theme = dark ? "dark" : "light";
  if (compact) return `${theme} compact`;
  return `${theme} ${projector ? "projector" : "wide"}`;
}
