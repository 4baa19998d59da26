// The plots' cards: which of them the page has, which figures the next request wants, and taking those that come.
/** @import { Answer } from "../core/types.js" */

import { all, dataOf, one } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { on } from "../core/events.js";
import { nameOfLook } from "../core/look-name.js";
import { relay } from "../core/relay.js";
import { write } from "../core/text.js";
import { isForPaper, look } from "../page/look.js";
import { areEqual } from "./changes.js";
import { forget, redraw, scheduleDrawing, unzoom } from "./drawing.js";
import { Plot, plotAround, plots } from "./plot.js";

/** @param {Plot} plot */
function isFinal(plot) {
  return plot.finalIn === nameOfLook(look());
}

/**
 * A plot out of view is not drawn, but printing cannot wait for its figure. So it goes without one only during a drag,
 * and in the gallery.
 * @param {Plot} plot
 */
function isWanted(plot) {
  if (plot.isVisible !== false || isForPaper()) return true;
  return !currentDrag() && !plot.card.closest(".gallery");
}

/** Return for each plot whether the next request asks for its figure. */
export function wantedFigures() {
  return Object.fromEntries([...plots].map(([name, plot]) => [name, isWanted(plot) && !isFinal(plot)]));
}

function fetchOutdated() {
  const isMissed = (/** @type {Plot} */ plot) =>
    plot.isOutdated && (plot.isVisible || (plot.wasSkipped && isWanted(plot)));
  if (relay.isIdle() && [...plots.values()].some(isMissed)) relay.refresh();
}

/** @param {IntersectionObserverEntry[]} entries */
function noteSight(entries) {
  for (const { target, intersectionRatio } of entries) {
    const plot = plotAround(target);
    if (plot) plot.isVisible = intersectionRatio > 0;
  }
  scheduleDrawing();
  fetchOutdated();
}

/** @param {ResizeObserverEntry[]} entries */
function noteSizes(entries) {
  for (const { target } of entries) {
    const plot = plotAround(target);
    if (!plot) continue;
    plot.room = { width: target.clientWidth, height: target.clientHeight };
    const drawn = plot.shown?.layout;
    if (drawn && (drawn.width !== plot.room.width || drawn.height !== plot.room.height)) redraw(plot);
  }
  scheduleDrawing();
}

/**
 * Forget the plots whose cards have left the document, and adopt the cards that have come.
 * @param {(IntersectionObserver | ResizeObserver)[]} observers
 */
function followCards(observers) {
  for (const [name, plot] of plots) {
    if (plot.element.isConnected) continue;
    for (const observer of observers) observer.unobserve(plot.element);
    plots.delete(name);
    forget(plot);
  }
  for (const card of all("[data-plot]")) {
    if (plots.has(dataOf(card, "plot"))) continue;
    const plot = new Plot(card);
    plots.set(plot.name, plot);
    for (const observer of observers) observer.observe(plot.element);
  }
}

/** @param {Answer} answer */
function takeFigures({ figures, lasting, edits, request }) {
  const startsAfresh = edits.some(({ key }) => key === "preset" || key === "reset");
  for (const [name, plot] of plots) {
    const figure = figures[name];
    if (lasting.includes(name)) plot.finalIn = nameOfLook(request);
    plot.wasSkipped = request.plots[name] === false;
    plot.isOutdated = !figure && !isFinal(plot);
    plot.card.classList.toggle("outdated", plot.isOutdated);
    if (startsAfresh) unzoom(plot);
    if (!figure || areEqual(figure, plot.figure)) continue;
    plot.figure = figure;
    write(one(".title", plot.card), plot.meta.title);
    redraw(plot, currentDrag() !== null);
  }
}

export function startCards() {
  const observers = [new IntersectionObserver(noteSight, { threshold: [0, 0.01] }), new ResizeObserver(noteSizes)];
  on("reply", (answer) => {
    followCards(observers);
    takeFigures(answer);
  });
  on("settled", fetchOutdated);
  on("release", fetchOutdated);
  on("failure", () => {
    for (const plot of plots.values()) plot.isOutdated = false;
  });
}
