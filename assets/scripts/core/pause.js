/**
 * Return a promise that is kept after so many milliseconds.
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function pause(ms) {
  return new Promise((resume) => setTimeout(resume, ms));
}
