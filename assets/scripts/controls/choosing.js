// Lists of a page's plots or controls, of which the user ticks some for an iframe or for the stage.
import { all, dataOf, make, one } from "../core/dom.js";

/** @typedef {{value: string, words: string, checked: boolean}} Choice */

/**
 * Fill an element with a box to tick for each choice.
 * @param {HTMLElement} list
 * @param {Choice[]} choices
 */
export function offer(list, choices) {
  const labels = choices.map(({ value, words, checked }) =>
    make("label", { className: "tick" }, make("input", { type: "checkbox", value, checked }), words),
  );
  list.replaceChildren(...labels);
}

/**
 * Return the values that are ticked in a list.
 * @param {HTMLElement} list
 */
export function tickedIn(list) {
  /** @type {HTMLInputElement[]} */
  const boxes = all(":checked", list);
  return boxes.map((box) => box.value);
}

/**
 * Return the key that a control edits.
 * @param {HTMLElement} control
 */
export function keyOf(control) {
  return dataOf(control, "control");
}

/**
 * Return the words by which a list names a control.
 * @param {HTMLElement} control
 */
export function nameOf(control) {
  if (control.matches(".player")) return "Play and scrub";
  return control.dataset.name ?? control.ariaLabel ?? one("label, span", control).textContent;
}

/** @param {string} key */
export function isRuleParameter(key) {
  return key.startsWith("rule.") && !["rule.name", "rule.normalised"].includes(key);
}

/** The keys of the controls that are ticked at first while the page has a certain plot, by that plot's name. */
const CHIEF_FOR_PLOT = {
  points: ["K", "player", "view.brush"],
  learned_plane: ["K", "player", "view.brush", "metric_rate"],
  relevances: ["metric_rate"],
  ellipses: ["features.1.variance"],
};

/**
 * Return whether a control is among the few that are ticked at first.
 * @param {HTMLElement} control
 */
export function isChiefControl(control) {
  const key = keyOf(control);
  const isOfAPlot = Object.entries(CHIEF_FOR_PLOT).some(
    ([plot, keys]) => keys.includes(key) && all(`[data-plot="${plot}"]`).length,
  );
  return isOfAPlot || isRuleParameter(key) || ["eta", "alphas", "view.set.alpha"].includes(key);
}
