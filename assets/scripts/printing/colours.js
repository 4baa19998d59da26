// Turning the dark theme's colours into the light one's. A browser does not wait for new figures before it prints.

/** Each dark colour of figures/theme.py, and its light one. */
const LIGHT = new Map([
  ["181d27", "ffffff"],
  ["e6e9f0", "1c2330"],
  ["9ba6b8", "5b6678"],
  ["272e3c", "e9ecf2"],
  ["56b4e9", "0072b2"],
  ["b3e0fa", "3fa7e0"],
  ["2f86c0", "00405f"],
  ["86a8ff", "7cc0e8"],
  ["f5893a", "d55e00"],
  ["f7c55c", "e69f00"],
  ["c9631c", "8a3a00"],
  ["ffb99a", "f0a070"],
  ["35c79b", "00916a"],
  ["9be8cd", "4cc4a0"],
  ["1c9470", "005740"],
  ["e092c0", "c2609a"],
  ["f3c8e0", "e0a0c6"],
  ["e0d44e", "8f8200"],
  ["a273ff", "7d35c9"],
  ["7ff3f0", "12b5cb"],
  ["a8825a", "6b3f1d"],
  ["f2455f", "b80d3c"],
  ["c9ccd1", "7d8591"],
  ["a99fff", "5140c4"],
  ["f08cc8", "c2387c"],
  ["5cd0d8", "0e7c86"],
  ["e0c060", "8a6d00"],
  ["c3cad6", "4b5563"],
  ["ff9b8a", "a13d2d"],
]);

/** @param {string} hex */
function lightOf(hex) {
  return LIGHT.get(hex) ?? hex;
}

/**
 * Return the light colour for red, green and blue as `rgb()` lists them.
 * @param {string} channels
 */
function lightChannels(channels) {
  const pairs = channels.split(",").map((channel) => Number(channel).toString(16).padStart(2, "0"));
  const light = lightOf(pairs.join(""));
  return [0, 2, 4].map((start) => Number.parseInt(light.slice(start, start + 2), 16)).join();
}

/**
 * Return a copy of a figure or of a style, in light colours.
 * @param {any} node
 * @returns {any}
 */
export function lightened(node) {
  if (Array.isArray(node)) return node.map(lightened);
  if (node?.constructor === Object) {
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, lightened(value)]));
  }
  if (typeof node !== "string") return node;
  return node
    .replace(/#([\da-f]{6})/g, (_, hex) => `#${lightOf(hex)}`)
    .replace(/(rgba?\()(\d+, ?\d+, ?\d+)/g, (_, start, channels) => start + lightChannels(channels));
}
