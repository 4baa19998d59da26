// One upright line across all plots that share an axis. It lies over them, so moving it redraws nothing.
/** @import { Plot } from "../plots/plot.js" */
import { make } from "../core/dom.js";
import { emit, on } from "../core/events.js";
import { plots } from "../plots/plot.js";
import { axesOf } from "../plots/plotly.js";

/** @type {number | null} */
let position = null;

/**
 * Return the value at which the line stands in a plot, or null if it has none. Its axis may have a unit of its own.
 * @param {Plot} plot
 */
export function cursorPosition({ meta }) {
  return position !== null && meta.cursor ? position * (meta.cursor_scale ?? 1) : null;
}

/** @param {Plot} plot */
function mark(plot) {
  const axes = axesOf(plot.element);
  if (!axes) return;
  const [across, up] = axes;
  /** @type {HTMLElement} */
  const line = plot.overlay.querySelector(".cursor") ?? plot.overlay.appendChild(make("div", { className: "cursor" }));
  const value = cursorPosition(plot);
  const x = value === null ? Number.NaN : across.pixelOf(value);
  line.hidden = !(x >= across.start - 1 && x <= across.start + across.length + 1);
  Object.assign(line.style, { left: `${x}px`, top: `${up.start}px`, height: `${up.length}px` });
}

export function startCursor() {
  on("drawn", mark);
  // Where there is a player, that moves the line.
  on("reply", ({ cursor, timeline }) => {
    if (!timeline) emit("cursor", cursor);
  });
  on("cursor", (value) => {
    position = value;
    for (const plot of plots.values()) mark(plot);
  });
}
