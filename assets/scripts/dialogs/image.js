// A figure as SVG or PNG, at its size on paper and with its origin inside the file.
/** @import { Figure } from "../core/types.js" */
import { bytesOf } from "../core/numbers.js";
import { hasLabels, placeLabels } from "../fitting/labels.js";
import { discard, drawUnseen, imageOf, notesOf } from "../plots/plotly.js";
import { described } from "./png.js";

const SCREEN_DPI = 96;
const PRINT_DPI = 300;
const MM_PER_INCH = 25.4;

/**
 * Labels find their places in a drawn plot, so a figure that has some is first drawn out of sight.
 * @param {Figure} figure
 */
async function withLabelsPlaced(figure) {
  if (!hasLabels(figure)) return figure;
  const unseen = drawUnseen(figure);
  try {
    await placeLabels(unseen, figure);
    return { ...figure, layout: { ...figure.layout, annotations: notesOf(unseen) } };
  } finally {
    discard(unseen);
  }
}

/**
 * @param {Figure} figure
 * @param {string} origin
 */
export async function svgOf(figure, origin) {
  const text = await imageOf(await withLabelsPlaced(figure), "svg", 1);
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  for (const side of ["width", "height"]) {
    svg.setAttribute(side, `${((figure.layout[side] * MM_PER_INCH) / SCREEN_DPI).toFixed(1)}mm`);
  }
  const metadata = document.createElementNS(svg.namespaceURI, "metadata");
  metadata.textContent = origin;
  svg.prepend(metadata);
  return new XMLSerializer().serializeToString(svg);
}

/**
 * @param {Figure} figure
 * @param {string} origin
 */
export async function pngOf(figure, origin) {
  const encoded = await imageOf(await withLabelsPlaced(figure), "png", PRINT_DPI / SCREEN_DPI);
  return described(bytesOf(encoded), PRINT_DPI, origin);
}
