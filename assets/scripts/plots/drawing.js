// Drawing the plots that are in view and behind.
//
// While a slider or the player moves, a plot is only sketched: Plotly draws the traces that have moved, and leaves the
// axes and the rest. It is drawn in full when its structure changes, and once the movement rests.
/** @import { Figure } from "../core/types.js" */
/** @import { Moves } from "./changes.js" */
/** @import { Plot } from "./plot.js" */
import { listen, one } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { emit, on } from "../core/events.js";
import { relay } from "../core/relay.js";
import { fitFigure } from "../fitting/figure.js";
import { hasLabels, placeLabels } from "../fitting/labels.js";
import { openPoint } from "../navigation/history.js";
import { joined, movesBetween } from "./changes.js";
import { compose } from "./compose.js";
import { isTable, listingOf } from "./listing.js";
import { plotAround, plots } from "./plot.js";
import { drawFigure, erase, isOnAxes, sketchFigure, watch } from "./plotly.js";

const REST_MS = 300;

/** @type {WeakMap<Plot, {moves: Moves, done: Promise<void>}>} The sketch that Plotly is still busy with, if any. */
const sketchesUnderWay = new WeakMap();
/** @type {Set<Plot>} The plots that are stale only since something is moving. */
const moving = new Set();
let isScheduled = false;
let restTimer = 0;

/**
 * Have a plot drawn again with the next frame.
 * @param {Plot} plot
 * @param {boolean} [isMoving] It is true if more changes will follow at once, so that a sketch will do.
 */
export function redraw(plot, isMoving = false) {
  plot.isStale = plot.figure !== null;
  if (isMoving) moving.add(plot);
  else moving.delete(plot);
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
  if (moving.has(plot) && plot.room) return plot.room;
  return { width: plot.element.clientWidth, height: plot.element.clientHeight };
}

/**
 * Draw a plot at once, unless it has to wait for its last sketch.
 * @param {Plot} plot
 */
export function draw(plot) {
  const { figure } = plot;
  if (!figure) return;
  if (isTable(figure)) {
    if (!sketchesUnderWay.has(plot)) drawTable(plot, figure);
    return;
  }
  plot.ranges.follow(figure.layout, Boolean(currentDrag()?.holdsAxes) && !plot.meta.follows);
  const shown = compose({ ...figure, layout: { ...figure.layout, ...roomOf(plot) } }, plot);
  fitFigure(shown);
  // Labels are placed clear of the curves, so they must be placed anew when those move.
  const moves = moving.has(plot) && plot.shown && !hasLabels(shown) ? movesBetween(plot.shown, shown) : null;
  if (moves) sketch(plot, shown, moves);
  else if (sketchesUnderWay.has(plot)) return;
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
 * @param {Moves} newMoves
 */
function sketch(plot, shown, newMoves) {
  if (!newMoves.traces.length && !newMoves.notes.size) return;
  // Plotly drops a sketch that it has not begun, so this one makes its moves too.
  const before = sketchesUnderWay.get(plot);
  const moves = before ? joined(before.moves, newMoves) : newMoves;
  const done = sketchFigure(plot.element, shown, moves.traces, moves.notes).then(() => {
    if (sketchesUnderWay.get(plot)?.done !== done) return;
    sketchesUnderWay.delete(plot);
    if (plot.isStale) scheduleDrawing();
  });
  sketchesUnderWay.set(plot, { moves, done });
  plot.isSketch = true;
  clearTimeout(restTimer);
  restTimer = setTimeout(finishSketches, REST_MS);
}

function finishSketches() {
  for (const plot of plots.values()) if (plot.isSketch) redraw(plot);
}

/**
 * Free what Plotly holds for a plot that has left the page.
 * @param {Plot} plot
 */
export async function forget(plot) {
  moving.delete(plot);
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
