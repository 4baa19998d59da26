// A control or a term is explained when the pointer rests on it, the keyboard reaches it or a finger taps or holds it.
// Nothing is looked up before that, so a drag costs no more for it.
/** @import { Explanation } from "./meanings.js" */
import { targetIn } from "../core/dom.js";
import { on } from "../core/events.js";
import { gapToPointer } from "../core/geometry.js";
import { explanationBox, followExplained, hideExplanation, openExplanation, showExplanation } from "./box.js";
import { explanationAt, explanationOfFocus } from "./meanings.js";

const REST_MS = 250;
const REST_ON_INPUT_MS = 600;
const HOLD_MS = 500;
const MOUSE_REACH_PX = 3;
const FINGER_REACH_PX = 16;
/** These are asked about by holding. A tab that is open already has nothing else to do. */
const ACTS_ON_TAP = "button, summary, .switch, [type=radio]:not(:checked), #explanation";

/** @type {Element | null} The control that was pressed. It stays quiet until the pointer has left it. */
let pressed = null;
/** While it is true, a move of the focus, as to a rebuilt control or out of a dialog, is no question. */
let isAtWork = false;
/** @type {{down: PointerEvent, shownBefore: Explanation | null, isHeld: boolean} | null} The finger on the screen. */
let finger = null;
let timer = 0;

/**
 * Do something after a delay, in place of whatever was waiting.
 * @param {number} delay
 * @param {() => void} action
 */
function later(delay, action) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function close() {
  clearTimeout(timer);
  hideExplanation();
}

/**
 * Return whether the mouse is on what is explained, or on the box, which lets it through to any control beneath.
 * @param {Explanation} open
 * @param {PointerEvent} event
 */
function isStillReading(open, event) {
  const isOnBox = gapToPointer(explanationBox().getBoundingClientRect(), event) < 10;
  if (isOnBox && !targetIn(event, "input, select, button, a, label")) return true;
  return gapToPointer(open.at.getBoundingClientRect(), event) === 0;
}

/** @param {PointerEvent} event */
function moveMouse(event) {
  if (!pressed?.contains(/** @type {Node} */ (event.target))) pressed = null;
  if (event.buttons || pressed) return;
  const open = openExplanation();
  if (open?.by === "mouse" && isStillReading(open, event)) {
    clearTimeout(timer);
    return;
  }
  later(!open && targetIn(event, ".control :is(input, select)") ? REST_ON_INPUT_MS : REST_MS, () => {
    const found = explanationAt(event, MOUSE_REACH_PX);
    if (found?.rows.length || openExplanation()?.by !== "keyboard") showExplanation(found, "mouse");
  });
}

/**
 * A click on words asks at once. One on a control is work, which nothing may cover.
 * @param {PointerEvent} event
 */
function pressMouse(event) {
  clearTimeout(timer);
  pressed = targetIn(event, ".control, .plot, label, input, select, button, a, summary");
  showExplanation(pressed || event.button ? null : explanationAt(event, MOUSE_REACH_PX), "mouse");
}

/** @param {PointerEvent} event */
function pressFinger(event) {
  const touch = { down: event, shownBefore: openExplanation(), isHeld: false };
  finger = touch;
  if (targetIn(event, "#explanation")) return;
  close();
  later(HOLD_MS, () => {
    showExplanation(explanationAt(event, FINGER_REACH_PX), "touch");
    touch.isHeld = openExplanation() !== null;
  });
}

function dropFinger() {
  clearTimeout(timer);
  finger = null;
}

/** @param {PointerEvent} event */
function moveFinger({ clientX, clientY }) {
  if (finger && Math.hypot(clientX - finger.down.clientX, clientY - finger.down.clientY) > 10) dropFinger();
}

/** A tap explains, and a second tap on the same thing closes the explanation. */
function liftFinger() {
  if (!finger || finger.isHeld) return;
  clearTimeout(timer);
  const { down, shownBefore } = finger;
  const found = targetIn(down, ACTS_ON_TAP) ? null : explanationAt(down, FINGER_REACH_PX);
  if (!found) return;
  const isRepeated = shownBefore?.element === found.element && shownBefore.rows.at(-1) === found.rows.at(-1);
  if (!isRepeated) showExplanation(found, "touch");
}

/**
 * A held finger only asks, and so does a tap on a name, which would otherwise bring up a keyboard or a menu.
 * @param {MouseEvent} event
 */
function click(event) {
  const hasAsked = finger && (finger.isHeld || targetIn(event, ".control > label[for]"));
  finger = null;
  if (targetIn(event, "#explanation")) close();
  if (!hasAsked) return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (["Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
  finger = null;
  const movesFocus = event.key === "Tab" || (event.key?.startsWith("Arrow") && targetIn(event, "[type=radio]"));
  isAtWork = !movesFocus;
  close();
}

/**
 * Hear an event before any element can stop it.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => void} listener
 */
function overhear(type, listener) {
  addEventListener(type, listener, { capture: true });
}

export function startExplanations() {
  overhear("pointerdown", (event) => {
    isAtWork = true;
    finger = null;
    if (event.pointerType === "touch") pressFinger(event);
    else pressMouse(event);
  });
  overhear("pointermove", (event) => (event.pointerType === "touch" ? moveFinger(event) : moveMouse(event)));
  overhear("pointerup", (event) => {
    if (event.pointerType === "touch") liftFinger();
  });
  overhear("pointercancel", dropFinger);
  overhear("click", click);
  overhear("contextmenu", (event) => {
    if (finger?.isHeld) event.preventDefault();
  });
  document.documentElement.addEventListener("mouseleave", () => {
    if ((openExplanation()?.by ?? "mouse") === "mouse") close();
  });

  overhear("keydown", pressKey);
  overhear("focusin", ({ target }) => {
    if (isAtWork || !(target instanceof HTMLElement) || !target.matches(":focus-visible")) return;
    clearTimeout(timer);
    showExplanation(explanationOfFocus(target), "keyboard");
  });
  overhear("focusout", () => {
    if (openExplanation()?.by === "keyboard") close();
  });

  overhear("scroll", () => (openExplanation()?.by === "mouse" ? close() : followExplained()));
  addEventListener("resize", followExplained);
  on("navigate", close);
  on("settled", () => {
    if (openExplanation()) requestAnimationFrame(followExplained);
  });
}
