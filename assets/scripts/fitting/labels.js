// Moving a figure's labels clear of its curves and of each other, which takes the size at which it is drawn.
// A label that has no clear place is left out.
/** @import { Point } from "../core/geometry.js" */
/** @import { Fields, Figure } from "../core/types.js" */
/** @import { Axis } from "../plots/plotly.js" */
/** @import { Spot, Wording } from "./label-kinds.js" */
/** @import { Font } from "./words.js" */
import { axesOf, changeNotes, drawnCurves, noteAreas } from "../plots/plotly.js";
import { Area, steps } from "./area.js";
import { KINDS, spotsPointingAt } from "./label-kinds.js";
import { LINE_HEIGHT, measureIn, widthOf, wrap } from "./words.js";

const SMALLEST_PX = 8;

/**
 * What is drawn in a plot before its labels are placed.
 * @typedef {{axes: [Axis, Axis], area: Area, regions: Map<string, Path2D>, layout: Fields}} Scene
 */

/** @param {Fields} note */
function isLabel({ name }) {
  return name in KINDS;
}

/** @param {Figure} figure */
export function hasLabels(figure) {
  return Boolean(figure.layout.annotations?.some(isLabel));
}

/**
 * Return the whole text and then what stands before its colon, each in one line and then in up to `mostLines`.
 * @param {string} text
 * @param {Font} font
 * @param {number} mostLines
 * @returns {Wording[]}
 */
function wordingsOf(text, font, mostLines) {
  const measure = measureIn(font);
  const wrapped = [text, text.split(": ")[0]].flatMap((words) =>
    steps(1, mostLines, 1).map((lines) => wrap(words, measure(words) * (1 / lines + 0.12), measure)),
  );
  return [...new Set(wrapped)].map((words) => ({
    text: words,
    font,
    width: widthOf(words, measure) + 4,
    height: words.split("<br>").length * LINE_HEIGHT * font.size,
  }));
}

/**
 * Take the room of a curve's line and markers, or note the region that it fills.
 * @param {Fields} curve
 * @param {Scene} scene
 */
function addCurve(curve, { axes: [across, up], area, regions }) {
  const points = Array.from(curve.x, (x, index) => ({
    x: across.pixelOf(x) - across.start,
    y: up.pixelOf(curve.y[index]) - up.start,
  }));
  const isKnown = (/** @type {Point | undefined} */ point) => point && Number.isFinite(point.x + point.y);
  // Clouds of examples, which have no hover label, take no room.
  const hasMarkers = curve.mode.includes("markers") && (curve.hoverinfo !== "skip" || points.length < 9);
  const outline = new Path2D();
  points.forEach((point, index) => {
    if (!isKnown(point)) return;
    const isJoined = isKnown(points[index - 1]);
    if (curve.fill === "toself") {
      if (isJoined) outline.lineTo(point.x, point.y);
      else outline.moveTo(point.x, point.y);
      return;
    }
    if (isJoined && curve.mode.includes("lines")) area.takeLine(points[index - 1], point, curve.line.width + 1);
    if (hasMarkers) area.take({ ...point, width: curve.marker.size, height: curve.marker.size });
  });
  regions.set(curve.name, outline);
}

/**
 * @param {HTMLElement} element
 * @param {Fields} layout
 * @returns {Scene}
 */
function survey(element, layout) {
  const axes = /** @type {[Axis, Axis]} */ (axesOf(element));
  const [across, up] = axes;
  const scene = { axes, area: new Area(across.length, up.length), regions: new Map(), layout };
  for (const curve of drawnCurves(element)) addCurve(curve, scene);
  for (const [index, { x, y, width, height }] of noteAreas(element)) {
    if (isLabel(layout.annotations[index])) continue;
    scene.area.take({ x: x + width / 2 - across.start, y: y + height / 2 - up.start, width, height });
  }
  return scene;
}

/**
 * Return the tries at a label's spot: in its own place, with a pointer, and without its number.
 * @param {Fields} note
 * @param {Scene} scene
 * @returns {(() => Spot | undefined)[]}
 */
function triesFor(note, { axes: [across, up], area, regions, layout }) {
  const at = {
    x: across.pixelOfNote(note.x) - across.start,
    y: note.yref === "y" ? up.pixelOfNote(note.y) - up.start : 0,
  };
  if (note.name !== "within" && !area.holds(at)) return [];
  const { tips, spots, allows } = KINDS[note.name](note, at, area, regions);
  const font = { family: layout.font.family, ...note.font };
  const shares = note.name === "beside" ? [1] : [1, 0.85, 0.7];
  const sizes = new Set(shares.map((share) => Math.max(share * font.size, Math.min(font.size, SMALLEST_PX))));

  /**
   * Return the first clear spot, in the largest type that has one.
   * @param {string} text
   * @param {number} mostLines
   * @param {typeof spots} spotsFor
   * @param {typeof allows} [isAllowed]
   */
  function firstClear(text, mostLines, spotsFor, isAllowed = () => true) {
    for (const size of sizes) {
      for (const spot of spotsFor(wordingsOf(text, { ...font, size }, mostLines))) {
        if (area.isClear(spot) && isAllowed(spot)) return spot;
      }
    }
  }

  const tries = [
    () => firstClear(note.text, note.name === "within" ? 4 : 1, spots, allows),
    () => firstClear(note.text, 3, (wordings) => spotsPointingAt(tips, wordings)),
  ];
  if (note.name === "upright") tries.push(() => firstClear(note.text.replace(/( at|:)? \d.*/, ""), 1, spots));
  return tries;
}

/**
 * Return the keys that put a note on its spot.
 * @param {Fields} note
 * @param {Spot} spot
 * @param {Scene} scene
 */
function keysFor(note, spot, { area, layout }) {
  const { text, font, textangle = 0, tip } = spot;
  const { x, y } = tip ?? spot;
  const keys = {
    ...{ text, font, textangle, visible: true, borderpad: 0 },
    ...{ xref: "paper", x: x / area.width, xanchor: "center", xshift: 0 },
    ...{ yref: "paper", y: 1 - y / area.height, yanchor: "middle", yshift: 0 },
  };
  if (!tip) return keys;
  const pointer = { showarrow: true, ax: spot.x - x, ay: spot.y - y, arrowwidth: 0.8, arrowcolor: note.font.color };
  // A name outside its region must not be taken for that of the region in which it lies.
  const head = note.name === "within" ? { arrowhead: 6, bgcolor: layout.paper_bgcolor } : { arrowhead: 0 };
  return { ...keys, ...pointer, ...head };
}

/**
 * Place the labels of a figure that has just been drawn in this element.
 * @param {HTMLElement} element
 * @param {Figure} figure
 */
export function placeLabels(element, { layout }) {
  const scene = survey(element, layout);
  /** @type {Fields[]} */
  const notes = layout.annotations;
  const waiting = new Map(notes.filter(isLabel).map((note) => [note, triesFor(note, scene)]));
  /** @type {Map<number, Fields>} */
  const changes = new Map();
  // All labels have their first try before any has its second, so none with a pointer takes the room of one without.
  for (const turn of [0, 1, 2]) {
    for (const [note, tries] of waiting) {
      const spot = tries[turn]?.();
      if (!spot) continue;
      scene.area.take(spot);
      if (spot.tip) scene.area.takeLine(spot.tip, spot, 1);
      changes.set(notes.indexOf(note), keysFor(note, spot, scene));
      waiting.delete(note);
    }
  }
  for (const note of waiting.keys()) changes.set(notes.indexOf(note), { visible: false });
  return changeNotes(element, changes);
}
