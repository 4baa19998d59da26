// Putting a floating box near something, where it covers the least of what the user is reading or working with.
/** @import { Rectangle } from "../core/geometry.js" */
import { all } from "../core/dom.js";
import { cheapest, gapBetween, overlap } from "../core/geometry.js";

const GAP_PX = 8;
const EDGE_PX = 6;

/** The cost of covering a pixel of each of these. */
const WEIGHTS = {
  ".chips > *, .pins li, .headline, .remark, .toolbar, .knobs .control, .question, .answer, .onward a": 12,
  ".banner, #notice": 12,
  ".plot text": 10,
  ".canvas, .listing, .form, .markdown, article > p": 2,
  ".card figcaption, .tabs label, .intro": 1,
  ".panel .control, header :is(a, button)": 0.4,
};
const OWN_WEIGHT = 1000;
/** The cost of each pixel between the box and what it explains. */
const COST_OF_DISTANCE = 260;

/** @typedef {{area: Rectangle, weight: number}} Obstacle */

/**
 * Of a line of text, only as much counts as is written.
 * @param {Element} element
 */
function areaOf(element) {
  if (!element.matches(".headline, .remark")) return element.getBoundingClientRect();
  const range = new Range();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

/**
 * @param {Element} element
 * @returns {Obstacle[]}
 */
function obstaclesAround(element) {
  const obstacles = Object.entries(WEIGHTS).flatMap(([selector, weight]) =>
    all(selector).map((each) => ({ area: areaOf(each), weight })),
  );
  const canvas = element.closest("figure.card")?.querySelector(".canvas");
  // Words inside a plot keep their explanation near, and all else leaves the plot free.
  if (canvas) obstacles.push({ area: areaOf(canvas), weight: canvas.contains(element) ? 4 : 30 });
  return obstacles;
}

/**
 * Return the places within the window at which a box would be flush with one of these areas, or next to it.
 * @param {{width: number, height: number}} size
 * @param {Rectangle[]} areas
 * @returns {Rectangle[]}
 */
function placesAround({ width, height }, areas) {
  const { clientWidth, clientHeight } = document.documentElement;
  const within = (/** @type {number} */ value, /** @type {number} */ most) =>
    Math.max(Math.min(value, most - EDGE_PX), EDGE_PX);
  const lefts = areas
    .flatMap(({ left, right }) => [left, right - width, right + GAP_PX, left - width - GAP_PX])
    .map((left) => within(left, clientWidth - width));
  const tops = areas
    .flatMap(({ top, bottom }) => [bottom + GAP_PX, top - height - GAP_PX, top, bottom - height])
    .map((top) => within(top, clientHeight - height));
  return lefts.flatMap((left) => tops.map((top) => ({ left, top, right: left + width, bottom: top + height })));
}

/**
 * @param {HTMLElement} box
 * @param {Rectangle} area The area of what it explains.
 * @param {Element} element The element that holds that.
 */
export function placeBeside(box, area, element) {
  Object.assign(box.style, { left: 0, top: 0 });
  const own = element.closest(".control, .chips, .pins, .tabs, .player, tr")?.getBoundingClientRect() ?? area;
  const group = element.closest(".card, .under, .summary, .guide, .knobs");
  const places = placesAround(box.getBoundingClientRect(), group ? [area, own, areaOf(group)] : [area, own]);
  const obstacles = [{ area, weight: OWN_WEIGHT }, { area: own, weight: OWN_WEIGHT / 10 }, ...obstaclesAround(element)];
  const { left, top } = cheapest(places, (place) => {
    let cost = COST_OF_DISTANCE * gapBetween(place, area);
    for (const obstacle of obstacles) cost += obstacle.weight * overlap(place, obstacle.area);
    return cost;
  });
  Object.assign(box.style, { left: `${Math.round(left)}px`, top: `${Math.round(top)}px` });
}
