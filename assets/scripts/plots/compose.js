// A figure as a plot shows it: with the plot's zoom and camera, and at the player's moment.
/** @import { Figure } from "../core/types.js" */
/** @import { Plot } from "./plot.js" */
import { fitScene } from "../fitting/scene.js";
import { moveFrames } from "../motion/frames.js";
import { movePlane } from "../motion/plane.js";
import { movePoints } from "../motion/points.js";
import { moveSample } from "../motion/sample.js";
import { clock } from "../player/clock.js";
import { cameraOf } from "./plotly.js";

/** For each key of a figure's `meta` that describes a motion, the function that shows it at a clock's moment. */
const MOTIONS = { frames: moveFrames, motion: movePlane, projection: moveSample, scene: movePoints };

/**
 * Return whether a plot changes as the player moves.
 * @param {Plot} plot
 */
export function movesWithPlayer({ meta }) {
  return Object.keys(MOTIONS).some((key) => meta[key]);
}

/**
 * Return a copy of a figure whose traces and layout may be given new keys. The figure itself stays as it is.
 * @param {Figure} figure Its layout must have a size.
 * @param {Plot} [plot] The plot whose zoom and camera it takes.
 * @returns {Figure}
 */
export function compose(figure, plot) {
  const layout = plot ? plot.ranges.appliedTo(figure.layout) : { ...figure.layout };
  const shown = { data: figure.data.map((trace) => ({ ...trace })), layout };
  if (plot) plot.camera = cameraOf(plot.element) ?? plot.camera;
  if (layout.scene) {
    layout.scene = structuredClone({ ...layout.scene, camera: plot?.camera ?? layout.scene.camera });
    fitScene(layout);
  }
  for (const [key, move] of Object.entries(MOTIONS)) {
    if (layout.meta[key]) move(shown, layout.meta[key], clock);
  }
  return shown;
}
