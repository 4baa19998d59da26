// Numbers as the server sends them, and as the page shows them.
/** @import { Packed } from "./types.js" */

/**
 * Return the bytes that a text in base64 stands for.
 * @param {string} encoded
 */
export function bytesOf(encoded) {
  const characters = atob(encoded);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/** @type {WeakMap<Packed, Float32Array | Float64Array>} */
const unpacked = new WeakMap();

/**
 * Return the numbers of a packed array, which must not be changed. It is unpacked once for all frames that are played.
 * @param {Packed} packed
 */
export function numbersOf(packed) {
  let numbers = unpacked.get(packed);
  if (!numbers) {
    const { buffer } = bytesOf(packed.bdata);
    numbers = packed.dtype === "f8" ? new Float64Array(buffer) : new Float32Array(buffer);
    unpacked.set(packed, numbers);
  }
  return numbers;
}

/**
 * Return a number as text, with at most so many significant digits.
 * @param {number} value
 * @param {number} digits
 */
export function rounded(value, digits) {
  const short = Number(value.toPrecision(digits));
  return short && Math.abs(short) < 1e-3 ? short.toExponential() : String(short);
}

/**
 * Return the value, or the bound that it lies beyond.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * Return the whole numbers from 0 to one less than `length`.
 * @param {number} length
 */
export function range(length) {
  return Array.from({ length }, (_, index) => index);
}
