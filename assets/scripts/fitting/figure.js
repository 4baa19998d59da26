// Fitting a figure's type, legend and notes to its plot, whose size the server does not know.
// Each step gives the figure, its layout or its traces new keys, and changes nothing that lies deeper.
/** @import { Fields, Figure } from "../core/types.js" */
import { LINE_HEIGHT, measureIn, widthOf, wrap } from "./words.js";

/** The room that a plot needs, in units of the type's size. */
const ROOMY = { width: 24, height: 17 };
/** Only a projector's type is larger than this, and shrinks. */
const SMALLEST_PX = 14;
const SMALLEST_KEY_PX = 11;
const LEGEND_SYMBOL_PX = 50;

/**
 * Return a copy of a part of a figure, with each size of type multiplied. Arrays of numbers are not copied.
 * @param {any} node
 * @param {number} factor
 * @returns {any}
 */
function lettered(node, factor) {
  if (Array.isArray(node)) return typeof node[0] === "object" ? node.map((item) => lettered(item, factor)) : node;
  if (node?.constructor !== Object) return node;
  const entries = Object.entries(node).map(([key, value]) => {
    if (key.endsWith("font") && value.size) return [key, { ...value, size: value.size * factor }];
    return [key, key === "meta" ? value : lettered(value, factor)];
  });
  return Object.fromEntries(entries);
}

/** @param {Figure} figure */
function shrinkType(figure) {
  const { width, height, font, margin } = figure.layout;
  const size = Math.max(Math.min(width / ROOMY.width, height / ROOMY.height), SMALLEST_PX);
  if (size >= font.size) return;
  const factor = size / font.size;
  Object.assign(figure, lettered(figure, factor));
  figure.layout.margin = { ...margin };
  for (const side of "lrtb") figure.layout.margin[side] *= factor;
}

/**
 * Plotly cuts a legend at the axes' width, and scrolls it at half the height. This gives it the margin too, and lets
 * it grow.
 * @param {Figure} figure
 */
function widenLegend({ data, layout }) {
  const { width, margin, legend } = layout;
  if (!layout.showlegend || legend.orientation !== "h" || legend.x !== 0 || legend.xref === "container") return;
  const isNarrow = width < 36 * layout.font.size;
  const x = isNarrow ? -margin.l / (width - margin.r) : 0;
  layout.legend = { ...legend, x, xanchor: "left", maxheight: 1, bgcolor: "rgba(0,0,0,0)" };
  const room = width - margin.r - LEGEND_SYMBOL_PX - (isNarrow ? 0.4 : 1) * margin.l;
  const measure = measureIn({ ...layout.font, ...legend.font });
  for (const trace of data) {
    if (trace.name && trace.showlegend !== false) trace.name = wrap(trace.name, room, measure);
  }
}

/**
 * Notes that may share a line carry their short words in their name, and all take those if they do not fit.
 * @param {Figure} figure
 */
function shortenNotes({ layout }) {
  const { width, margin, font } = layout;
  /** @type {Fields[]} */
  const notes = layout.annotations ?? [];
  const shortOf = (/** @type {Fields} */ note) => note.name?.match(/^short: (.*)/)?.[1];
  let needed = 0;
  for (const note of notes.filter(shortOf)) {
    needed += widthOf(note.text, measureIn({ ...font, ...note.font })) + font.size;
  }
  if (needed <= width - margin.l - margin.r) return;
  layout.annotations = notes.map((note) => ({ ...note, text: shortOf(note) ?? note.text }));
}

/** @param {Fields} note */
function lineCount(note) {
  return note.text.split("<br>").length;
}

/** @param {Figure} figure */
function wrapNotes({ layout }) {
  const room = layout.width - layout.margin.l - layout.margin.r;
  /** @type {Fields[]} */
  const notes = layout.annotations;
  if (!notes) return;
  const wrapped = notes.map((note) => {
    // A label at a point keeps its shape, and above the axes there is no room for more lines.
    if (note.xref !== "paper" || note.y >= 1) return note;
    const align = note.align ?? (["left", "right"].includes(note.xanchor) ? note.xanchor : "center");
    const font = { ...layout.font, ...note.font };
    if (note.name === "key") {
      // A key lies over the data, so it shrinks a little before it takes a second line.
      const size = (font.size * (room - 10)) / widthOf(note.text, measureIn(font));
      if (size < font.size && size >= SMALLEST_KEY_PX) return { ...note, align, font: { ...font, size } };
    }
    return { ...note, align, text: wrap(note.text ?? "", room, measureIn(font)) };
  });
  // A note that hangs under a key, from the same corner, makes way for the lines that the key has gained.
  layout.annotations = wrapped.map((note, index) => {
    const place = notes.findIndex((key) => key.name === "key" && key.x === note.x && key.y === note.y);
    if (place < 0 || place === index || note.yanchor !== "top") return note;
    const gained = lineCount(wrapped[place]) - lineCount(notes[place]);
    const { size } = { ...layout.font, ...wrapped[place].font };
    return { ...note, yshift: (note.yshift ?? 0) - LINE_HEIGHT * size * gained };
  });
}

/**
 * A title is centred on its axis, and may reach into the margins as far as the smaller one allows.
 * @param {Figure} figure
 */
function fitTitles({ layout }) {
  const { width, height, margin } = layout;
  const lengths = { xaxis: width - margin.l + margin.r, yaxis: height - margin.b + margin.t };
  for (const [name, length] of Object.entries(lengths)) {
    const title = layout[name]?.title;
    if (!title?.text) continue;
    const font = { ...layout.font, ...title.font };
    const share = length / widthOf(title.text, measureIn(font));
    if (share >= 1) continue;
    const fitted = { ...title };
    if (share > 0.8) fitted.font = { ...font, size: font.size * share };
    else fitted.text = wrap(title.text, length, measureIn(font));
    layout[name] = { ...layout[name], automargin: true, title: fitted };
  }
}

/**
 * Plotly turns the labels of given ticks when they crowd, and they then run into the title. This leaves some out.
 * @param {Figure} figure
 */
function thinTicks({ layout }) {
  const { xaxis, width, margin, font } = layout;
  if (xaxis?.type !== "log") return;
  const most = Math.max((width - margin.l - margin.r) / (3 * font.size), 2);
  const [low, high] = xaxis.range;
  if (xaxis.dtick) layout.xaxis = { ...xaxis, dtick: Math.max(xaxis.dtick, Math.ceil((high - low) / most)) };
  if (!xaxis.tickvals?.length || !xaxis.ticktext) return;
  /** @type {{tickvals: number[], ticktext: string[]}} */
  const { tickvals, ticktext } = xaxis;
  const inRange = tickvals.map(Math.log10).filter((power) => low <= power && power <= high);
  const every = Math.ceil(inRange.length / (most + 1));
  layout.xaxis = { ...xaxis, ticktext: ticktext.map((text, index) => (index % every ? "" : text)) };
}

/**
 * Fit a figure that `compose` has returned to the size in its layout.
 * @param {Figure} figure
 */
export function fitFigure(figure) {
  for (const step of [shrinkType, widenLegend, shortenNotes, wrapNotes, fitTitles, thinTicks]) step(figure);
}
