// The plots on paper. A browser waits for nothing, so each is drawn again at once, in light colours and at any scale.
/** @import { Figure } from "../core/types.js" */
/** @import { Plot } from "../plots/plot.js" */
import { all, make } from "../core/dom.js";
import { fitFigure } from "../fitting/figure.js";
import { hasLabels, placeLabels } from "../fitting/labels.js";
import { cursorPosition } from "../overlays/cursor.js";
import { compose } from "../plots/compose.js";
import { draw } from "../plots/drawing.js";
import { isTable } from "../plots/listing.js";
import { labelOf, plots } from "../plots/plot.js";
import { discard, drawUnseen, layersOf } from "../plots/plotly.js";
import { lightened } from "./colours.js";

/** A picture's size, in units of its type's size. One that has a row to itself is wider. */
const SIZE = { width: 32, lone: 56, height: 24, plane: 34 };
const LARGEST_TYPE_PX = 12.5;

/** @type {HTMLDetailsElement[]} The folds of the settings that are open only for the print. */
let unfolded = [];

/**
 * @param {Plot} plot
 * @param {Figure} figure
 * @returns {Figure}
 */
function forPaper(plot, figure) {
  const { font, shapes = [], xaxis } = figure.layout;
  const row = /** @type {HTMLElement} */ (plot.card.parentElement);
  const isAloneOnStage = plot.card.closest(".staged.alone");
  const isLone = isAloneOnStage || !row.querySelector(":scope > .card + .card") || row.querySelector(".worded");
  const height = isLone && figure.layout.yaxis?.scaleanchor ? SIZE.plane : SIZE.height;
  const size = { width: font.size * (isLone ? SIZE.lone : SIZE.width), height: font.size * height };
  const shown = compose({ ...figure, layout: { ...figure.layout, ...size } }, plot);
  const cursor = cursorPosition(plot);
  if (cursor !== null && xaxis) {
    const line = { color: "rgba(81,64,196,0.5)", width: font.size / 7 };
    shown.layout.shapes = [...shapes, { type: "line", x0: cursor, x1: cursor, yref: "paper", y0: 0, y1: 1, line }];
  }
  fitFigure(shown);
  return lightened(shown);
}

/** @param {Figure} figure */
function pictureOf(figure) {
  const { width, height, font } = figure.layout;
  const unseen = drawUnseen(figure);
  if (hasLabels(figure)) placeLabels(unseen, figure);
  const picture = make("div", { className: "printed" }, ...layersOf(unseen));
  picture.style.aspectRatio = String(width / height);
  picture.style.maxWidth = `${(LARGEST_TYPE_PX * width) / font.size}px`;
  discard(unseen);
  return picture;
}

/** @param {Plot} plot */
function excuseFor({ card }) {
  const words = `${labelOf(card)}. Not computed yet: print with Ctrl+P (⌘P on a Mac), which waits for every plot.`;
  return make("p", { className: "printed aside" }, words);
}

function clear() {
  for (const picture of all(".printed")) picture.remove();
  for (const fold of unfolded) fold.open = false;
  unfolded = [];
}

function prepare() {
  clear();
  for (const plot of plots.values()) {
    // A final figure is as good in any look.
    const figure = plot.isOutdated && !plot.finalIn ? null : plot.figure;
    if (!figure) plot.element.before(excuseFor(plot));
    else if (isTable(figure)) draw(plot);
    else plot.element.before(pictureOf(forPaper(plot, figure)));
  }
  for (const { style } of all(".swatch")) style.setProperty("--on-paper", lightened(style.backgroundImage));
  unfolded = all(".panel details:not([open])");
  for (const fold of unfolded) fold.open = true;
}

export function startPictures() {
  addEventListener("beforeprint", prepare);
  addEventListener("afterprint", clear);
}
