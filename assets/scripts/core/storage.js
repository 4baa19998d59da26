// The browser's storage. It throws where a browser forbids it, as in some frames, and then it keeps nothing.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 */
export function recall(area, key) {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {string} value
 */
export function store(area, key, value) {
  try {
    window[area].setItem(key, value);
  } catch {
    // The page works without storage.
  }
}
