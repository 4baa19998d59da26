// The controls on the stage. They are copies of the page's own, and work as those do since they have the same keys.
import { isChiefControl, isRuleParameter, keyOf, nameOf, offer } from "../controls/choosing.js";
import { showControls } from "../controls/controls.js";
import { all, byId } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";

/** @type {WeakMap<HTMLElement, HTMLElement>} The copy of each of the page's controls. */
const copies = new WeakMap();

/** Return the controls that work in the page's present state, apart from those in a card or a dialog. */
function offeredControls() {
  return all("#page :is(.control, .brushes):not([hidden]):has(:enabled)").filter(
    (control) => !control.closest(".card, dialog"),
  );
}

/** Return the keys of the controls with which a stage begins: the chief ones, or all of a lesson's or an iframe's. */
export function usualSliders() {
  const isUsual = (/** @type {HTMLElement} */ control) => isChiefControl(control) || control.closest(".knobs");
  return offeredControls().filter(isUsual).map(keyOf);
}

/**
 * Return whether picking one key picks the other too. The parameter of any rule stands for that of the next.
 * @param {string} one
 * @param {string} other
 */
export function areOnePick(one, other) {
  return one === other || (isRuleParameter(one) && isRuleParameter(other));
}

/**
 * @param {HTMLElement} control
 * @param {string[]} keys
 */
function isPicked(control, keys) {
  return keys.some((key) => areOnePick(key, keyOf(control)));
}

/**
 * Return the copy of a control, in which ids, names and what refers to them have a prefix.
 * @param {HTMLElement} control
 */
function copyOf(control) {
  const known = copies.get(control);
  if (known) return known;
  const copy = /** @type {HTMLElement} */ (control.cloneNode(true));
  for (const name of ["id", "name", "for", "aria-describedby"]) {
    for (const element of all(`[${name}]`, copy)) element.setAttribute(name, `stage-${element.getAttribute(name)}`);
  }
  copies.set(control, copy);
  return copy;
}

/**
 * Put the controls with these keys on the stage, in the page's order.
 * @param {string[]} keys
 */
export function showSliders(keys) {
  const place = byId("stage-sliders");
  // An element that is moved or replaced slips from the user's hand.
  if (place.contains(currentDrag()?.element ?? null)) return;
  const picked = offeredControls().filter((control) => isPicked(control, keys));
  const wanted = picked.map(copyOf);
  if (wanted.length === place.children.length && wanted.every((copy, index) => copy === place.children[index])) return;
  /** @type {HTMLElement | null} */
  const focused = place.querySelector(":focus");
  place.replaceChildren(...wanted);
  focused?.focus({ preventScroll: true });
  showControls(place);
}

/**
 * Fill the list in which the lecturer picks the controls.
 * @param {string[]} keys Those that are picked already.
 */
export function offerSliders(keys) {
  const choices = offeredControls().map((control) => ({
    value: keyOf(control),
    words: nameOf(control),
    checked: isPicked(control, keys),
  }));
  offer(byId("stage-choices"), choices);
}
