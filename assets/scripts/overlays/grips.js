// The grips that a figure lists (see figures/grips.py), by mouse, finger and keyboard.
/** @import { Point } from "../core/geometry.js" */
/** @import { Fields } from "../core/types.js" */
/** @import { Plot } from "../plots/plot.js" */
/** @import { Travel } from "./travel.js" */
import { isSavedFile, make } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { on } from "../core/events.js";
import { cheapest, distance } from "../core/geometry.js";
import { rounded } from "../core/numbers.js";
import { relay } from "../core/relay.js";
import { redraw } from "../plots/drawing.js";
import { plotAround, plots } from "../plots/plot.js";
import { isOnAxes } from "../plots/plotly.js";
import { ARROWS, axesOfPlot, Marker, pointerOn } from "./marker.js";
import { afterDrag, afterSteps, roundValueAt } from "./travel.js";

/** A plot with less room for each of its grips draws them smaller. */
const ROOM_PX = 9;

/** @type {WeakMap<Plot, Grip[]>} */
const gripsByPlot = new WeakMap();

/** @param {Plot} plot */
function gripsOf(plot) {
  return gripsByPlot.get(plot) ?? [];
}

class Grip extends Marker {
  /** @type {Fields} The figure's entry for it. */
  spec = {};
  /** @type {Point | null} Where the pointer has picked it up, until the pointer has left that spot. */
  #pickedUpAt = null;

  /** @param {Plot} plot */
  constructor(plot) {
    super(plot, make("div", { role: "slider", tabIndex: 0 }));
    this.element.addEventListener("pointerdown", (event) => this.#meantBy(event).pickUp(event));
    this.element.addEventListener("pointermove", (event) => this.#followPointer(event));
    this.element.addEventListener("lostpointercapture", () => this.element.classList.remove("held"));
    this.element.addEventListener("keydown", (event) => this.#followKey(event));
    this.element.addEventListener("dblclick", () => this.#askForRemoval());
  }

  /** Return its way along each axis, if it has one. @returns {(Travel | undefined)[]} */
  get #travels() {
    return [this.spec.x, this.spec.y];
  }

  /** Return its values along the axes on which it can move. */
  get #freeValues() {
    return this.at.filter((_, index) => this.#travels[index]);
  }

  /** @param {Fields} spec */
  show(spec) {
    const { element } = this;
    const isInUse = this.isInHand || (element === document.activeElement && relay.isEditing());
    // One that is in use is ahead of the server.
    if (!isInUse || this.spec.key !== spec.key) this.at = spec.at;
    this.spec = spec;
    const { low, high } = spec.y ?? spec.x;
    element.className = `grip ${spec.shape}`;
    element.classList.toggle("held", this.isInHand);
    element.style.color = spec.colour;
    element.ariaLabel = spec.name;
    element.ariaValueMin = low;
    element.ariaValueMax = high;
    element.ariaOrientation = spec.y ? "vertical" : "horizontal";
    this.place();
  }

  place() {
    super.place();
    const values = this.#freeValues;
    this.element.dataset.value = values.map((value) => rounded(value, 4).replace("-", "−")).join(" → ");
    this.element.ariaValueNow = String(values.at(-1));
    this.element.ariaValueText = values.toReversed().join(" at ");
  }

  /**
   * Return the grip that is nearest to the pointer. Their areas overlap, so it need not be the one on top.
   * @param {PointerEvent} event
   */
  #meantBy(event) {
    const shown = gripsOf(this.plot).filter(({ element }) => !element.hidden);
    return cheapest(shown, ({ pixel }) => distance(pixel, pointerOn(this.plot, event)));
  }

  /** @param {PointerEvent} event */
  pickUp(event) {
    super.pickUp(event);
    this.#pickedUpAt = pointerOn(this.plot, event);
    this.element.classList.add("held");
  }

  /** @param {PointerEvent} event */
  #followPointer(event) {
    if (!this.isInHand) return;
    // A click must not round a value that was typed.
    if (this.#pickedUpAt && distance(this.#pickedUpAt, pointerOn(this.plot, event)) <= 2) return;
    this.#pickedUpAt = null;
    const pixels = this.draggedTo(event);
    const axes = axesOfPlot(this.plot);
    const at = this.#travels.map((travel, index) =>
      travel ? afterDrag(travel, axes[index], pixels[index], this.at[index]) : this.at[index],
    );
    this.#move(at);
  }

  /** @param {KeyboardEvent} event */
  #followKey(event) {
    if (event.key === "Delete" || event.key === "Backspace") this.#askForRemoval();
    const arrow = ARROWS.get(event.key);
    if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // As on any slider, all four arrows work on a grip that has one way to go.
    const index = this.#travels[arrow.index] ? arrow.index : 1 - arrow.index;
    const travel = /** @type {Travel} */ (this.#travels[index]);
    const steps = arrow.sign * (event.shiftKey ? 5 : 1);
    this.#move(this.at.with(index, afterSteps(travel, axesOfPlot(this.plot)[index], steps, this.at[index])));
  }

  /** @param {number[]} at */
  #move(at) {
    if (String(at) === String(this.at)) return;
    this.at = at;
    this.place();
    const values = this.#freeValues;
    relay.edit(this.spec.key, values.length === 2 ? values : values[0]);
  }

  #askForRemoval() {
    if (!this.spec.removal) return;
    const [key, value] = this.spec.removal;
    relay.act({ [key]: value });
  }
}

/** @param {Plot} plot */
function showGrips(plot) {
  /** @type {Fields[]} */
  const specs = plot.meta.grips ?? [];
  const before = gripsOf(plot);
  const grips = specs.map((_, index) => before[index] ?? new Grip(plot));
  for (const { element } of before.slice(specs.length)) {
    if (element === document.activeElement) grips.at(-1)?.element.focus({ preventScroll: true });
    element.remove();
  }
  gripsByPlot.set(plot, grips);
  plot.overlay.classList.toggle("crowded", specs.length * ROOM_PX > plot.shown?.layout.width);
  for (const [index, grip] of grips.entries()) grip.show(specs[index]);
}

/** A refused move leaves the figure as it was, and the grip has to return to it. */
function returnStrays() {
  for (const plot of plots.values()) {
    if (gripsOf(plot).some(({ at, spec }) => at !== spec.at)) redraw(plot);
  }
}

/**
 * A double click adds a grip, unless it undoes a zoom. Plotly covers the page between the two clicks, so no `dblclick`
 * arrives.
 * @param {MouseEvent} event
 */
function addAtDoubleClick(event) {
  if (event.detail !== 2 || !isOnAxes(event) || isSavedFile()) return;
  const plot = plotAround(/** @type {Element} */ (event.target));
  if (!plot?.meta.adds || plot.ranges.areZoomed) return;
  const { x, y } = pointerOn(plot, event);
  const [across, up] = axesOfPlot(plot);
  relay.act({ [plot.meta.adds]: [roundValueAt(across, x).value, roundValueAt(up, y).value] });
}

export function startGrips() {
  on("drawn", showGrips);
  on("settled", () => {
    if (!relay.isEditing() && !currentDrag()) returnStrays();
  });
  on("release", returnStrays);
  document.addEventListener("mousedown", addAtDoubleClick, { capture: true });
}
