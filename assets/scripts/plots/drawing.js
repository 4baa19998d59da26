// Drawing the plots that are in view and behind.
//
// While a slider or the player moves, a plot is only sketched: Plotly draws the traces that have moved, and leaves the
// axes and the rest. It is drawn in full when its structure changes, and once the movement rests.
/** @import { Figure } from "../core/types.js" */
/** @import { Plot } from "./plot.js" */
import { listen, one } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { emit, on } from "../core/events.js";
import { relay } from "../core/relay.js";
import { fitFigure } from "../fitting/figure.js";
import { hasLabels, placeLabels } from "../fitting/labels.js";
import { openPoint } from "../navigation/history.js";
import { areEqual, tracesMovedBetween } from "./changes.js";
import { compose } from "./compose.js";
import { isTable, listingOf } from "./listing.js";
import { plotAround, plots } from "./plot.js";
import { drawFigure, erase, isOnAxes, sketchFigure, watch } from "./plotly.js";

const REST_MS = 300;

/** @type {WeakMap<Plot, {traces: number[], done: Promise<void>}>} The sketch that Plotly is still busy with, if any. */
const sketchesUnderWay = new WeakMap();
let isScheduled = false;
let restTimer = 0;

/**
 * Have a plot drawn again with the next frame.
 * @param {Plot} plot
 * @param {boolean} [isMoving] It is true if more changes will follow at once, so that a sketch will do.
 */
export function redraw(plot, isMoving = false) {
  plot.isStale = plot.figure !== null;
  plot.isMoving = isMoving;
  scheduleDrawing();
}

export function scheduleDrawing() {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    drawStale();
  });
}

function drawStale() {
  for (const plot of plots.values()) {
    if (plot.isStale && plot.isVisible && roomOf(plot).width) draw(plot);
  }
}

/**
 * Measuring lays the page out, which a movement can do without.
 * @param {Plot} plot
 */
function roomOf(plot) {
  if (plot.isMoving && plot.room) return plot.room;
  return { width: plot.element.clientWidth, height: plot.element.clientHeight };
}

/**
 * Draw a plot at once. If that takes a full drawing while a sketch is under way, the plot stays stale until that ends.
 * @param {Plot} plot
 */
export function draw(plot) {
  const { figure } = plot;
  const isBusy = sketchesUnderWay.has(plot);
  if (!figure) return;
  if (isTable(figure)) {
    if (!isBusy) drawTable(plot, figure);
    return;
  }
  plot.ranges.follow(figure.layout, Boolean(currentDrag()?.holdsAxes) && !plot.meta.follows);
  const shown = compose({ ...figure, layout: { ...figure.layout, ...roomOf(plot) } }, plot);
  fitFigure(shown);
  // Labels are placed clear of the curves, so they must be placed anew when those move.
  const maySketch = plot.isMoving && !hasLabels(shown);
  const moved = maySketch && plot.shown ? tracesMovedBetween(plot.shown, shown) : null;
  if (!moved && isBusy) return;

  if (moved) sketch(plot, shown, moved);
  else drawInFull(plot, shown);
  plot.shown = shown;
  plot.isStale = false;
  emit("drawn", plot);
}

/**
 * @param {Plot} plot
 * @param {Figure} figure
 */
function drawTable(plot, figure) {
  erase(plot.element);
  plot.element.replaceChildren(listingOf(figure.data[0]));
  plot.shown = null;
  plot.isStale = false;
  plot.isSketch = false;
}

/**
 * @param {Plot} plot
 * @param {Figure} shown
 */
function drawInFull(plot, shown) {
  if (!plot.shown) plot.element.replaceChildren();
  drawFigure(plot.element, shown);
  if (!plot.shown) watchUser(plot);
  if (hasLabels(shown)) placeLabels(plot.element, shown);
  plot.isSketch = false;
  one(".unzoom", plot.card).hidden = !plot.ranges.areZoomed;
}

/**
 * @param {Plot} plot
 * @param {Figure} shown
 * @param {number[]} moved The indices of the traces that have moved.
 */
function sketch(plot, shown, moved) {
  if (!moved.length && areEqual(shown.layout.annotations, plot.shown?.layout.annotations)) return;
  // Plotly drops a sketch that it has not begun, so this one draws its traces too.
  const traces = [...new Set([...moved, ...(sketchesUnderWay.get(plot)?.traces ?? [])])];
  const done = sketchFigure(plot.element, shown, traces).then(() => {
    if (sketchesUnderWay.get(plot)?.done !== done) return;
    sketchesUnderWay.delete(plot);
    if (plot.isStale) scheduleDrawing();
  });
  sketchesUnderWay.set(plot, { traces, done });
  plot.isSketch = true;
  awaitRest();
}

/** Finish the sketches once none has come for a while, and no edit is on its way. */
function awaitRest() {
  clearTimeout(restTimer);
  restTimer = setTimeout(() => (relay.isEditing() ? awaitRest() : finishSketches()), REST_MS);
}

function finishSketches() {
  for (const plot of plots.values()) if (plot.isSketch) redraw(plot);
}

/**
 * Free what Plotly holds for a plot that has left the page.
 * @param {Plot} plot
 */
export async function forget(plot) {
  await sketchesUnderWay.get(plot)?.done;
  erase(plot.element);
}

/** @param {Plot} plot */
export function unzoom(plot) {
  plot.ranges.reset();
  redraw(plot);
}

/** @param {Plot} plot */
function watchUser(plot) {
  watch(plot.element, {
    zoomed(axis, range) {
      plot.ranges.zoom(axis, range);
      redraw(plot);
    },
    // A trace that names an edit makes it, with the point's custom data or else its place. One may also open a page.
    clicked({ x, y, meta, custom, row, column }) {
      if (meta.edit) relay.act({ [meta.edit]: custom ?? `${x} ${y}` });
      if (meta.open) openPoint({ plot: plot.name, series: meta.open, row, column, time: x >= 0 ? x : null });
    },
    doubleClicked: () => unzoom(plot),
  });
}

export function startDrawing() {
  // A reply does not wait for the next frame. The next request is on its way while it is drawn.
  on("settled", drawStale);
  on("cursor-rest", finishSketches);
  on("release", () => {
    for (const plot of plots.values()) if (plot.isSketch || plot.ranges.areHeld) redraw(plot);
  });
  listen("click", ".unzoom", (button) => {
    const plot = plotAround(button);
    if (plot) unzoom(plot);
  });
  // Plotly would zoom at a swipe. Kept from it, a swipe scrolls, and a tap reaches it as a click.
  const keepFromPlotly = (/** @type {Event} */ event) => {
    if (isOnAxes(event)) event.stopPropagation();
  };
  document.addEventListener("touchstart", keepFromPlotly, { capture: true, passive: true });
}
