// Plotly sizes a 3-D box by the plot's height alone, and cuts off the ticks and titles around it.
/** @import { Fields } from "../core/types.js" */

/** Seen from the first camera, the box is so wide and so high, in units of the plot's height. */
const BOX = { width: 0.72, height: 0.7 };

/**
 * Shrink the box of a layout's scene until its words have room. The scene is changed in place.
 * @param {Fields} layout
 */
export function fitScene({ scene, font, width, height }) {
  const words = 30 + 3.2 * font.size;
  const sizeWith = (/** @type {number} */ sides) =>
    Math.min((width - sides * words) / BOX.width, (height - 1.3 * words) / BOX.height);
  // Around a small box the ticks would run into each other, so it has fewer, or only two titles.
  const isBare = sizeWith(1.9) < 17 * font.size;
  const size = Math.max(sizeWith(isBare ? 1.25 : 1.9), 0.3 * height);
  for (const name of "xyz") {
    scene.aspectratio[name] *= size / height || 1;
    if (isBare) scene[`${name}axis`].showticklabels = false;
  }
  if (isBare) scene.zaxis.title.text = "";
  if (size > 24 * font.size) return;
  for (const key of ["tickvals", "ticktext"]) {
    /** @type {unknown[]} */
    const ticks = scene.zaxis[key];
    scene.zaxis[key] = ticks.filter((_, index) => index === 0 || index === ticks.length - 1);
  }
}
