// The handles that move the prototypes' start in their plane.
/** @import { Plot } from "../plots/plot.js" */
import { make } from "../core/dom.js";
import { on } from "../core/events.js";
import { cheapest, distance } from "../core/geometry.js";
import { relay } from "../core/relay.js";
import { clock } from "../player/clock.js";
import { ARROWS, axesOfPlot, Marker, onAxis } from "./marker.js";

const SAME_SPOT_PX = 8;
const MOST_RINGS = 4;

/** @type {WeakMap<Plot, Handle[]>} */
const handlesByPlot = new WeakMap();

class Handle extends Marker {
  /**
   * @param {Plot} plot
   * @param {number} S The prototype's index.
   * @param {number[]} at
   */
  constructor(plot, S, at) {
    const name = `Start of prototype ${S + 1}: drag it, or use the arrow keys`;
    super(plot, make("button", { className: "handle", title: name, ariaLabel: name }));
    this.key = `start.${S}`;
    this.at = at;
    this.element.addEventListener("pointerdown", (event) => this.#meantBy(event).pickUp(event));
    this.element.addEventListener("pointermove", (event) => this.#followPointer(event));
    this.element.addEventListener("keydown", (event) => this.#followKey(event));
  }

  /**
   * Return the handle whose ring is nearest to the pointer, which need not be the one on top.
   * @param {PointerEvent} event
   */
  #meantBy(event) {
    const shown = (handlesByPlot.get(this.plot) ?? []).filter(({ element }) => !element.hidden);
    return cheapest([this, ...shown], ({ element }) => {
      const { x, y, width } = element.getBoundingClientRect();
      const fromCentre = distance({ x: x + width / 2, y: y + width / 2 }, { x: event.clientX, y: event.clientY });
      return Math.abs(fromCentre - width / 2);
    });
  }

  /** @param {PointerEvent} event */
  #followPointer(event) {
    if (!this.isInHand) return;
    const pixels = this.draggedTo(event);
    this.#move(axesOfPlot(this.plot).map((axis, index) => axis.valueAt(onAxis(axis, pixels[index]))));
  }

  /** @param {KeyboardEvent} event */
  #followKey(event) {
    const arrow = ARROWS.get(event.key);
    if (!arrow) return;
    event.preventDefault();
    const step = arrow.sign * this.#unit * (event.shiftKey ? 50 : 10);
    this.#move(this.at.with(arrow.index, this.at[arrow.index] + step));
  }

  /** Return the power of ten to which its place is rounded. It is 0.01 on an upright axis that is 2 to 20 long. */
  get #unit() {
    const [, up] = axesOfPlot(this.plot);
    const span = Math.abs(up.valueAt(up.start) - up.valueAt(up.start + up.length));
    return 10 ** Math.floor(Math.log10(span / 200));
  }

  /** @param {number[]} at */
  #move(at) {
    const unit = this.#unit;
    this.at = at.map((value) => Number((Math.round(value / unit) * unit).toPrecision(12)));
    this.place();
    relay.edit(this.key, this.at);
  }
}

/** @param {Plot} plot */
function showHandles(plot) {
  const { starts_stay: stay = true } = plot.meta;
  /** @type {{at: number[], colour: string}[]} */
  const starts = stay || clock.cursor === 0 ? (plot.meta.starts ?? []) : [];
  const before = handlesByPlot.get(plot) ?? [];
  for (const { element } of before.slice(starts.length)) element.remove();
  const handles = starts.map(({ at, colour }, S) => {
    const handle = before[S] ?? new Handle(plot, S, at);
    // One that is being moved is ahead of the server.
    if (!handle.isInHand && !relay.isEditing()) handle.at = at;
    handle.element.style.color = colour;
    handle.element.classList.toggle("around", Boolean(plot.meta.scene) && clock.cursor === 0);
    handle.place();
    return handle;
  });
  handlesByPlot.set(plot, handles);
  // Prototypes often start on one spot. Rings of different sizes keep each within reach.
  handles.forEach((handle, S) => {
    const above = handles.slice(S + 1).filter((other) => distance(other.pixel, handle.pixel) < SAME_SPOT_PX);
    handle.element.style.setProperty("--ring", String(Math.min(above.length, MOST_RINGS)));
  });
}

export function startHandles() {
  on("drawn", showHandles);
}
