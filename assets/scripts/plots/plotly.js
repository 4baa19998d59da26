// The adapter, which is the only module that calls Plotly or knows its elements and private fields.
// pyproject.toml bounds Plotly to one minor version for the sake of those fields.
/** @import { Fields, Figure } from "../core/types.js" */
/** @import { Point } from "../core/geometry.js" */
import { all, make, one, targetIn } from "../core/dom.js";

/** @typedef {HTMLElement & Fields} Graph An element with the fields that Plotly adds to it. */

/**
 * An axis as it is drawn. Pixels count from the top left corner of the plot's element.
 * @typedef {object} Axis
 * @property {number} start The pixel at its left or upper end.
 * @property {number} length
 * @property {boolean} isLog
 * @property {(value: number) => number} pixelOf
 * @property {(position: number) => number} pixelOfNote On a log axis, Plotly places a note by the logarithm.
 * @property {(pixel: number) => number} valueAt
 */

const ON_SCREEN = { displayModeBar: false, showSendToCloud: false, showTips: false, typesetMath: false };
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };

/** Plotly compares a figure with the last, which after a sketch is not all on screen. A new revision draws all. */
let revision = 0;
/** @type {WeakMap<Graph, () => void>} What is left to do for a sketch, once Plotly has calculated its traces. */
const finishes = new WeakMap();

/**
 * Return a copy of a layout, as deep as Plotly writes into it.
 * @param {Fields} layout
 */
function ownCopy({ meta: _, ...layout }) {
  return structuredClone(layout);
}

/**
 * Draw a figure in full.
 * @param {Graph} graph
 * @param {Figure} figure
 */
export function drawFigure(graph, { data, layout }) {
  const traces = data.map((trace) => ({ ...trace }));
  const revised = { ...ownCopy(layout), datarevision: ++revision };
  Plotly.react(graph, traces, revised, { ...ON_SCREEN, doubleClick: false });
}

/**
 * Draw only some traces of a figure that is on screen already, and shift its notes to their new places.
 *
 * Plotly may put that off until the next frame. Until the promise is kept, the plot must be neither drawn in full nor
 * erased. The promise of a sketch that another has overtaken may stay open.
 * @param {Graph} graph
 * @param {Figure} figure
 * @param {number[]} traces The indices of the traces to draw.
 * @returns {Promise<void>}
 */
export function sketchFigure(graph, figure, traces) {
  // Given new traces, Plotly would merge them into the old ones, and so write into the figures that we keep.
  for (const index of traces) graph.data[index] = { ...figure.data[index] };
  // Plotly animates only lines and markers, and would remove a map that lies under them. So with a map it gets no
  // trace to animate. It still calculates them all, and we then have them drawn.
  const hasMap = figure.data.some(({ type }) => type !== "scatter");
  const animated = hasMap ? [] : traces;
  const stacked = all(".scatterlayer > .trace", graph);

  if (!finishes.has(graph)) {
    // It announces a transition after it has calculated the traces, and draws them before this microtask runs.
    graph.on("plotly_transitioning", () => queueMicrotask(() => finishes.get(graph)?.()));
  }
  finishes.set(graph, () => {
    if (hasMap) drawAllTraces(graph);
    else restack(stacked);
    shiftNotes(graph, figure.layout.annotations);
  });
  return Plotly.animate(graph, { data: animated.map(() => ({})), traces: animated }, AT_ONCE).catch(() => {});
}

/**
 * Shift each note's element from where it was drawn in full. Asked to move a note, Plotly would draw everything.
 * @param {Graph} graph
 * @param {Fields[]} notes
 */
function shiftNotes(graph, notes) {
  const { xaxis, yaxis } = graph._fullLayout;
  const pixelsOf = (/** @type {Fields} */ { x, y, xref = "x", yref = "y" }) => [
    xref === "x" ? xaxis.r2p(x) : x * xaxis._length,
    yref === "y" ? yaxis.r2p(y) : (1 - y) * yaxis._length,
  ];
  for (const element of all(".annotation", graph)) {
    const index = Number(element.dataset.index);
    const [drawnX, drawnY] = pixelsOf(graph.layout.annotations[index]);
    const [x, y] = pixelsOf(notes[index]);
    const shift = `translate(${x - drawnX || 0},${y - drawnY || 0})`;
    if (shift !== (element.getAttribute("transform") ?? "translate(0,0)")) element.setAttribute("transform", shift);
  }
}

/** @param {Graph} graph */
function drawAllTraces(graph) {
  const { _basePlotModules: kindsOfPlot, _visibleModules: kindsOfTrace } = graph._fullLayout;
  for (const kind of kindsOfPlot) kind.plot(graph);
  for (const kind of kindsOfTrace) kind.style?.(graph);
}

/**
 * Put traces back into their order from back to front, since Plotly gathers those that it animates.
 * @param {HTMLElement[]} traces
 */
function restack(traces) {
  const layer = traces.at(0)?.parentElement;
  traces.forEach((trace, index) => {
    if (layer?.children[index] !== trace) layer?.insertBefore(trace, layer.children[index]);
  });
}

/**
 * Change some keys of some notes, and draw the figure again.
 * @param {Graph} graph
 * @param {Map<number, Fields>} notes The new keys of each note, by its index.
 * @returns {Promise<void>}
 */
export function changeNotes(graph, notes) {
  const changes = [...notes].flatMap(([index, keys]) =>
    Object.entries(keys).map(([key, value]) => [`annotations[${index}].${key}`, value]),
  );
  return Plotly.relayout(graph, Object.fromEntries(changes));
}

/**
 * Return the notes as they are drawn, with all changes.
 * @param {Graph} graph
 * @returns {Fields[]}
 */
export function notesOf(graph) {
  return graph.layout.annotations ?? [];
}

/**
 * Remove a drawn figure with all its listeners.
 * @param {Graph} graph
 */
export function erase(graph) {
  finishes.delete(graph);
  Plotly.purge(graph);
}

/**
 * Return the horizontal and the upright axis, or null if the element shows no such figure.
 * @param {Graph} graph
 * @returns {[Axis, Axis] | null}
 */
export function axesOf(graph) {
  const { xaxis, yaxis } = graph._fullLayout ?? {};
  return xaxis ? [axisFrom(xaxis), axisFrom(yaxis)] : null;
}

/**
 * @param {Fields} axis
 * @returns {Axis}
 */
function axisFrom(axis) {
  return {
    start: axis._offset,
    length: axis._length,
    isLog: axis.type === "log",
    pixelOf: (value) => axis._offset + axis.d2p(value),
    pixelOfNote: (position) => axis._offset + axis.r2p(position),
    valueAt: (pixel) => axis.p2d(pixel - axis._offset),
  };
}

/**
 * Return the camera of a 3-D scene, if there is one.
 * The scene itself is asked, since Plotly reports neither a turn by a finger nor how far the camera coasts on.
 * @param {Graph} graph
 * @returns {Fields | undefined}
 */
export function cameraOf(graph) {
  const scene = graph._fullLayout?.scene?._scene;
  return scene?.camera ? scene.getCamera() : undefined;
}

/**
 * Return the visible lines and markers, with Plotly's defaults filled in and their arrays unpacked.
 * @param {Graph} graph
 * @returns {Fields[]}
 */
export function drawnCurves(graph) {
  return graph._fullData.filter((/** @type {Fields} */ { type, visible }) => type === "scatter" && visible === true);
}

/**
 * Return where each note is drawn, by its index, in pixels from the element's corner.
 * @param {Graph} graph
 */
export function noteAreas(graph) {
  const frame = graph.getBoundingClientRect();
  const areas = all(".annotation", graph).map((note) => {
    const { x, y, width, height } = note.getBoundingClientRect();
    return /** @type {const} */ ([Number(note.dataset.index), new DOMRect(x - frame.x, y - frame.y, width, height)]);
  });
  return new Map(areas);
}

/**
 * Return the elements of all words that are drawn within `root`, apart from the hover labels.
 * @param {Element} root
 */
export function drawnWords(root) {
  return all("svg text", root).filter((text) => !text.closest(".hoverlayer"));
}

/** The selector of a subscript among those words. */
export const DRAWN_SUBSCRIPT = "tspan[dy='0.3em']";

/**
 * Return whether an event has happened between a plot's axes or on them, where Plotly takes the pointer.
 * @param {Event} event
 */
export function isOnAxes(event) {
  return targetIn(event, ".draglayer") !== null;
}

/**
 * A point that has been clicked.
 * @typedef {Point & {meta: Fields, custom: unknown, row: number, column: number}} Clicked
 */

/**
 * Listen to a drawn figure, until it is erased.
 * @param {Graph} graph
 * @param {object} listeners
 * @param {(axis: string, range: number[]) => void} listeners.zoomed
 * @param {(point: Clicked) => void} listeners.clicked
 * @param {() => void} listeners.doubleClicked
 */
export function watch(graph, { zoomed, clicked, doubleClicked }) {
  graph.on("plotly_relayout", (/** @type {Fields} */ change) => {
    for (const axis of ["xaxis", "yaxis"]) {
      if (Object.keys(change).some((key) => key.startsWith(`${axis}.range`)))
        zoomed(axis, [...graph.layout[axis].range]);
    }
  });
  graph.on("plotly_click", (/** @type {Fields} */ { points: [point] }) => {
    if (!point) return;
    const [row, column] = Array.isArray(point.pointNumber) ? point.pointNumber : [0, point.pointNumber];
    clicked({ x: point.x, y: point.y, meta: point.data.meta ?? {}, custom: point.customdata, row, column });
  });
  graph.on("plotly_doubleclick", doubleClicked);
}

/**
 * Draw a figure out of sight, at the size that its layout gives. The caller must `discard` the element.
 * @param {Figure} figure
 * @returns {Graph}
 */
export function drawUnseen({ data, layout }) {
  const graph = document.body.appendChild(make("div"));
  graph.style.cssText = `position: fixed; visibility: hidden; width: ${layout.width}px; height: ${layout.height}px`;
  // Lines scale with a picture only in a static plot, but a static scene has its labels at half their size.
  Plotly.newPlot(graph, structuredClone(data), ownCopy(layout), { ...ON_SCREEN, staticPlot: !layout.scene });
  return graph;
}

/** @param {Graph} graph */
export function discard(graph) {
  graph.remove();
  // Plotly has steps left to run, which need the plot.
  setTimeout(() => erase(graph));
}

/**
 * Return copies of a drawn figure's layers, from back to front, which scale with the element that they are put into.
 * @param {Graph} graph
 */
export function layersOf(graph) {
  const { width, height, scene } = graph._fullLayout;
  const layers = all(".main-svg", graph).map((svg) => /** @type {Element} */ (svg.cloneNode(true)));
  for (const svg of layers) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (scene) layers.splice(1, 0, pictureOfScene(graph));
  return layers;
}

/**
 * WebGL leaves nothing to print, and a browser allows few such canvases. So a scene is copied to a plain one.
 * @param {Graph} graph
 */
function pictureOfScene(graph) {
  const { glplot, container } = graph._fullLayout.scene._scene;
  const picture = make("canvas", { width: glplot.canvas.width, height: glplot.canvas.height });
  glplot.redraw();
  picture.getContext("2d")?.drawImage(glplot.canvas, 0, 0);
  const whole = one(".svg-container", graph).getBoundingClientRect();
  const own = container.getBoundingClientRect();
  Object.assign(picture.style, {
    left: `${(100 * (own.x - whole.x)) / whole.width}%`,
    top: `${(100 * (own.y - whole.y)) / whole.height}%`,
    width: `${(100 * own.width) / whole.width}%`,
    height: `${(100 * own.height) / whole.height}%`,
  });
  return picture;
}

/**
 * Return a figure as the text of an SVG file, or as a PNG file in base64.
 * @param {Figure} figure
 * @param {"svg" | "png"} format
 * @param {number} scale
 * @returns {Promise<string>}
 */
export function imageOf(figure, format, scale) {
  const { width, height } = figure.layout;
  const options = { format, width, height, scale, imageDataOnly: true };
  return Plotly.toImage({ ...figure, config: { typesetMath: false } }, options);
}
