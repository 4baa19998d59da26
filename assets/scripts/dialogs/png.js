// Adding chunks to a PNG file, as its specification (W3C, "Portable Network Graphics") lays them out.

/** The signature and the header chunk take so many bytes. */
const HEADER_LENGTH = 33;

/** @param {number[]} bytes */
export function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/** @param {number} number */
function bigEndian(number) {
  return [24, 16, 8, 0].map((shift) => (number >>> shift) & 255);
}

/** @param {string} text */
function ascii(text) {
  return Array.from(text, (character) => character.charCodeAt(0));
}

/**
 * @param {string} type
 * @param {number[]} data
 */
function chunk(type, data) {
  const body = [...ascii(type), ...data];
  return Uint8Array.from([...bigEndian(data.length), ...body, ...bigEndian(crc32(body))]);
}

/**
 * Return a PNG file with a resolution and a description added.
 * @param {Uint8Array<ArrayBuffer>} file
 * @param {number} dotsPerInch
 * @param {string} description It must be in ASCII.
 */
export function described(file, dotsPerInch, description) {
  const perMetre = bigEndian(Math.round(dotsPerInch / 0.0254));
  const added = [chunk("pHYs", [...perMetre, ...perMetre, 1]), chunk("tEXt", ascii(`Description\0${description}`))];
  return new Blob([file.subarray(0, HEADER_LENGTH), ...added, file.subarray(HEADER_LENGTH)]);
}
