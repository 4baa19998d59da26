// What the page knows of each of its plots.
/** @import { Fields, Figure } from "../core/types.js" */
import { dataOf, one } from "../core/dom.js";
import { Ranges } from "./ranges.js";

export class Plot {
  /** @type {Figure | null} The figure as the server has sent it. */
  figure = null;
  /** @type {Figure | null} The figure as Plotly shows it: fitted to its room, zoomed, and at the player's moment. */
  shown = null;
  ranges = new Ranges();
  /** @type {Fields | undefined} The camera of a 3-D scene, as the user has left it. */
  camera;
  /** @type {boolean | undefined} Whether it is in the window. That is not known until the next frame. */
  isVisible;
  /** @type {{width: number, height: number} | undefined} The size of its element, as last observed. */
  room;
  /** It is true if what is on screen is behind `figure`, the zoom, the room or the player. */
  isStale = false;
  /** It is true if more changes will follow the last one at once, so that a sketch will do. */
  isMoving = false;
  /** It is true if what is on screen is a sketch, so that a full drawing is still due. */
  isSketch = false;
  /** It is true if `figure` belongs to an earlier state. */
  isOutdated = false;
  /** It is true if the last request has not asked for its figure. */
  wasSkipped = false;
  /** @type {string | undefined} The look in which its figure is final, and need not be asked for again. */
  finalIn;

  /** @param {HTMLElement} card The element that `controls.plot` makes. */
  constructor(card) {
    this.name = dataOf(card, "plot");
    this.card = card;
    /** Plotly draws into this. */
    this.element = one(".plot", card);
    /** This lies over the drawing, and holds the cursor and what can be dragged. */
    this.overlay = one(".overlay", card);
  }

  /** Return what the figure tells the scripts. @returns {Fields} */
  get meta() {
    return this.figure?.layout.meta ?? {};
  }
}

/** @type {Map<string, Plot>} The plots of the page, by their names. */
export const plots = new Map();

/**
 * Return the plot in whose card an element lies.
 * @param {Element} element
 */
export function plotAround(element) {
  return plots.get(element.closest("[data-plot]")?.getAttribute("data-plot") ?? "");
}

/**
 * Return the words by which a list names a card.
 * @param {HTMLElement} card
 */
export function labelOf(card) {
  return card.dataset.label ?? (one(".title", card).textContent || dataOf(card, "plot"));
}
