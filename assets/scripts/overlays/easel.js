// Painting points on a plot, by mouse, finger and keyboard. A stroke shows at once, and is sent whole when it ends.
/** @import { Point } from "../core/geometry.js" */
/** @import { Plot } from "../plots/plot.js" */
import { isSavedFile, make } from "../core/dom.js";
import { on } from "../core/events.js";
import { distance } from "../core/geometry.js";
import { relay } from "../core/relay.js";
import { axesOf } from "../plots/plotly.js";
import { ARROWS, axesOfPlot, onAxis, pointerOn } from "./marker.js";

/** These lengths are in the units of the axes. The first is the way from one point of a stroke to the next. */
const SPACING = 0.16;
const SCATTER = 0.16;
const KEY_STEP = 0.25;
const ERASER_RADIUS = 0.35;
const MOST_IN_A_STROKE = 300;

/** @type {Map<string, Easel>} They go by their plots' names, since a reply may replace a card during a stroke. */
const easels = new Map();

/**
 * Return the points that follow each other at this spacing on the way from one point to another, without the first.
 * @param {Point} from
 * @param {Point} to
 * @param {number} spacing
 * @returns {Point[]}
 */
export function spacedAlong(from, to, spacing) {
  const length = distance(from, to);
  return Array.from({ length: Math.floor(length / spacing) }, (_, index) => {
    const share = ((index + 1) * spacing) / length;
    return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
  });
}

/**
 * Return a point near this one, with a bell-shaped scatter that is never far off.
 * @param {Point} point
 */
function scattered({ x, y }) {
  const noise = () => 2 * SCATTER * (Math.random() + Math.random() + Math.random() - 1.5);
  return { x: x + noise(), y: y + noise() };
}

/** The surface that lies over a plot's axes and under its handles. It keeps the pointer from Plotly's zoom. */
class Easel {
  /** @type {Point[]} The points of the stroke under way. */
  #stroke = [];
  /** @type {{pointer: number, at: Point} | null} The pointer that paints, and where it has last left a point. */
  #brush = null;
  /** @type {Point} The place at which a key paints. */
  #aim = { x: 0, y: 0 };
  #sight = make("div", { className: "sight" });
  #dabs = make("div");
  /** It is true if the last point came from a key, so that the focus must outlast a change of card. */
  #isKeyed = false;

  /** @param {Plot} plot */
  constructor(plot) {
    const ariaLabel = "Paint points: click or drag, or aim with the arrow keys and press Enter";
    this.plot = plot;
    this.element = make("div", { className: "easel", role: "application", tabIndex: 0, ariaLabel });
    this.element.addEventListener("pointerdown", (event) => this.#begin(event));
    addEventListener("pointermove", (event) => this.#follow(event));
    addEventListener("pointerup", (event) => this.#end(event));
    addEventListener("pointercancel", (event) => this.#end(event));
    this.element.addEventListener("keydown", (event) => this.#followKey(event));
  }

  /** Return the brush's colour, which the eraser lacks. @returns {string | null} */
  get #colour() {
    return this.plot.meta.paints?.colour ?? null;
  }

  /**
   * Cover the axes of a plot.
   * @param {Plot} plot
   */
  place(plot) {
    this.plot = plot;
    if (this.element.parentElement !== plot.overlay) {
      plot.overlay.prepend(this.element, this.#sight, this.#dabs);
      if (this.#isKeyed && document.activeElement === document.body) this.element.focus({ preventScroll: true });
    }
    const [across, up] = axesOfPlot(this.plot);
    const area = { left: across.start, top: up.start, width: across.length, height: up.length };
    for (const [name, pixels] of Object.entries(area)) this.element.style.setProperty(name, `${pixels}px`);
    this.#put(this.#sight, this.#aim);
  }

  remove() {
    for (const element of [this.element, this.#sight, this.#dabs]) element.remove();
  }

  /** Take away the dabs of the strokes that the server has answered. */
  wipe() {
    if (relay.isEditing()) return;
    while (this.#dabs.childElementCount > this.#stroke.length) this.#dabs.firstElementChild?.remove();
  }

  /**
   * @param {HTMLElement} element
   * @param {Point} point
   */
  #put(element, { x, y }) {
    const [across, up] = axesOfPlot(this.plot);
    Object.assign(element.style, { left: `${across.pixelOf(x)}px`, top: `${up.pixelOf(y)}px` });
  }

  /**
   * Return the point between the axes that is nearest to this one.
   * @param {Point} point
   */
  #within({ x, y }) {
    const [across, up] = axesOfPlot(this.plot);
    return { x: across.valueAt(onAxis(across, across.pixelOf(x))), y: up.valueAt(onAxis(up, up.pixelOf(y))) };
  }

  /** @param {PointerEvent} event */
  #pointOf(event) {
    const [across, up] = axesOfPlot(this.plot);
    const { x, y } = pointerOn(this.plot, event);
    return { x: across.valueAt(x), y: up.valueAt(y) };
  }

  /**
   * Add a point to the stroke, unless it lies beyond the axes.
   * @param {Point} point
   */
  #dab(point) {
    if (distance(point, this.#within(point)) > 0.01 || this.#stroke.length === MOST_IN_A_STROKE) return;
    this.#stroke.push(point);
    const dab = this.#dabs.appendChild(make("div", { className: "dab" }));
    const [across] = axesOfPlot(this.plot);
    if (this.#colour) dab.style.background = this.#colour;
    else dab.style.width = `${across.pixelOf(2 * ERASER_RADIUS) - across.pixelOf(0)}px`;
    this.#put(dab, point);
  }

  /** A stroke is an action, so the relay drops none, and each is a step of the history. */
  #send() {
    const points = this.#stroke.map(({ x, y }) => [x, y].map((value) => Number(value.toFixed(2))).join(","));
    this.#stroke = [];
    if (points.length) relay.act({ paint: points.join(";") });
  }

  /** @param {PointerEvent} event */
  #begin(event) {
    if (event.button !== 0 || this.#brush) return;
    event.preventDefault();
    this.#isKeyed = false;
    this.element.setPointerCapture(event.pointerId);
    this.#brush = { pointer: event.pointerId, at: this.#pointOf(event) };
    this.#dab(this.#brush.at);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    if (this.#brush?.pointer !== event.pointerId || !this.element.isConnected || !axesOf(this.plot.element)) return;
    for (const point of spacedAlong(this.#brush.at, this.#pointOf(event), SPACING)) {
      this.#brush.at = point;
      this.#dab(this.#colour ? scattered(point) : point);
    }
  }

  /** @param {PointerEvent} event */
  #end(event) {
    if (this.#brush?.pointer !== event.pointerId) return;
    this.#brush = null;
    this.#send();
  }

  /** @param {KeyboardEvent} event */
  #followKey(event) {
    const arrow = ARROWS.get(event.key);
    const paints = event.key === "Enter" || event.key === " ";
    if (!(arrow || paints) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (arrow) {
      const name = arrow.index ? "y" : "x";
      const step = arrow.sign * KEY_STEP * (event.shiftKey ? 4 : 1);
      this.#aim = this.#within({ ...this.#aim, [name]: this.#aim[name] + step });
      this.#put(this.#sight, this.#aim);
    } else {
      this.#isKeyed = true;
      this.#dab(this.#aim);
      this.#send();
    }
  }
}

/** @param {Plot} plot */
function showEasel(plot) {
  if (!plot.meta.paints) {
    easels.get(plot.name)?.remove();
    return;
  }
  const easel = easels.get(plot.name) ?? new Easel(plot);
  easels.set(plot.name, easel);
  easel.place(plot);
}

export function startPainting() {
  if (isSavedFile()) return;
  on("drawn", showEasel);
  on("settled", () => {
    for (const easel of easels.values()) easel.wipe();
  });
}
