// Measuring and wrapping text in Plotly's markup, in which <br> ends a line.

/** @typedef {{size: number, family?: string, weight?: number}} Font */
/** @typedef {(line: string) => number} Measure It returns the width of one line. */

/** The height of a line of text, in units of its type's size. */
export const LINE_HEIGHT = 1.3;

/** @type {CanvasRenderingContext2D | undefined} */
let context;

/** Return the context of a canvas that nobody sees, for measuring. */
export function ruler() {
  context ??= /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  return context;
}

/**
 * @param {Font} font
 * @returns {Measure}
 */
export function measureIn({ size, family, weight = 400 }) {
  return (line) => {
    ruler().font = `${weight} ${size}px ${family}`;
    return ruler().measureText(line.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, "&")).width;
  };
}

/**
 * Return the width of a text's longest line.
 * @param {string} text
 * @param {Measure} measure
 */
export function widthOf(text, measure) {
  return Math.max(...text.split("<br>").map(measure));
}

/**
 * Return a text with further breaks, so that its lines fit into `room` as far as whole words allow.
 * It breaks between entries, which two spaces part, and between words only where that is not enough.
 * @param {string} text
 * @param {number} room
 * @param {Measure} measure
 */
export function wrap(text, room, measure) {
  let lines = text.split("<br>");
  for (const gap of ["  ", " "]) {
    lines = lines.flatMap((line) => (measure(line) <= room ? [line] : brokenAt(gap, line, room, measure)));
  }
  return lines.join("<br>");
}

/**
 * @param {string} gap
 * @param {string} line
 * @param {number} room
 * @param {Measure} measure
 */
function brokenAt(gap, line, room, measure) {
  // A space within a tag is no gap.
  const [first, ...parts] = line.split(new RegExp(`${gap}+(?![^<]*>)`));
  const lines = [first];
  for (const part of parts) {
    const longer = `${lines.at(-1)}${gap}${part}`;
    if (measure(longer) <= room) lines[lines.length - 1] = longer;
    else lines.push(part);
  }
  return lines;
}
