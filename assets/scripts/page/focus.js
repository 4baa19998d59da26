// Keeping the keyboard's place when a control is rebuilt, removed, hidden or disabled.
import { all, byId, listen, targetIn } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { on } from "../core/events.js";

const CONTROLS = "a[href], button, input, select, summary, [tabindex='0']";

/** @typedef {{control: HTMLElement, ancestors: Element[], controls: HTMLElement[]}} Focus */
/** @type {Focus | null} The control that has the focus, with its ancestors and all controls as they were then. */
let last = null;

/**
 * Return a control, or the one that has taken its place in a rebuilt slot, if any.
 * @param {HTMLElement} control
 */
function successorOf(control) {
  return control.isConnected ? control : document.getElementById(control.id);
}

/** @param {HTMLElement} control */
function isUsable(control) {
  return control.getClientRects().length > 0 && !control.matches(":disabled");
}

/**
 * Yield the elements that might take the focus. The control's own successor is first. Then comes the next control or
 * the one before, in the smallest group that has one left, and last the page itself.
 * @param {Focus} focus
 */
function* heirsOf({ control, ancestors, controls }) {
  yield successorOf(control);
  const index = controls.indexOf(control);
  const neighbours = [...controls.slice(index + 1), ...controls.slice(0, index).reverse()];
  // A box for text would bring up a phone's keyboard.
  const others = neighbours.filter((other) => !other.matches("[type=text]"));
  for (const group of ancestors) {
    yield* others.filter((other) => group.contains(other) || group.contains(successorOf(other))).map(successorOf);
    if (group.id === "page") break;
  }
  byId("page").tabIndex = -1;
  yield byId("page");
}

function restore() {
  if (!last) return;
  // Asking whether a control shows lays the page out, for which a drag has no time.
  if (currentDrag()?.element === last.control || isUsable(last.control)) return;
  if (document.activeElement !== document.body && document.activeElement !== last.control) return;
  for (const heir of heirsOf(last)) {
    if (heir && isUsable(heir)) heir.focus({ preventScroll: true });
    if (heir === document.activeElement) return;
  }
}

/** @param {FocusEvent} event */
function noteFocus(event) {
  const [target, ...ancestors] = event.composedPath().filter((node) => node instanceof Element);
  const control = /** @type {HTMLElement} */ (target);
  last = control.id === "page" ? null : { control, ancestors, controls: all(CONTROLS) };
}

export function startFocus() {
  document.addEventListener("focusin", noteFocus);
  // A click on no control gives the focus up.
  document.addEventListener("pointerdown", (event) => {
    if (!targetIn(event, `${CONTROLS}, label`)) last = null;
  });
  document.addEventListener("click", () => setTimeout(restore));
  on("settled", restore);
  on("drawn", restore);
  on("release", restore);
  // The main region is a last resort, and must not take the focus at every click in it.
  listen("focusout", "#page", (page) => page.removeAttribute("tabindex"));
}
