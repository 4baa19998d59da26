// Turning what is done to a control into an edit, and showing the values that come back.
/** @import { Answer } from "../core/types.js" */
import { all, around, dataOf, listen, one, prefersStillness } from "../core/dom.js";
import { beginDrag, currentDrag } from "../core/drag.js";
import { on } from "../core/events.js";
import { rounded } from "../core/numbers.js";
import { relay } from "../core/relay.js";
import { write } from "../core/text.js";
import { go, withCursor } from "../navigation/history.js";
import { fillTrack, hasScale, scaleOf } from "./scale.js";

const SLIDER = "input[type=range][data-key]";
const BOX = "input[type=text][data-key]";

/** @type {Answer | null} */
let last = null;
/** @type {WeakSet<HTMLInputElement>} The boxes whose text the user is changing, which no reply may overwrite. */
const beingTyped = new WeakSet();

/** @param {unknown} value */
function spelt(value) {
  if (value === null) return "∞";
  return typeof value === "number" ? rounded(value, 6) : String(value);
}

/**
 * @param {HTMLInputElement} slider
 * @param {number | string | null} value
 */
function showOnSlider(slider, value) {
  const scale = scaleOf(slider);
  // A value such as "mixed" has no place on the track, and a nudge would replace it by one far away. It can be typed over.
  const isPlaceless = typeof value === "string";
  if (!isPlaceless && slider !== currentDrag()?.element) slider.value = String(scale.positionOf(value));
  slider.ariaValueText = spelt(value);
  fillTrack(slider);
  if (isPlaceless !== slider.classList.contains("placeless")) {
    slider.classList.toggle("placeless", isPlaceless);
    slider.disabled = isPlaceless;
  }
}

/**
 * @param {HTMLInputElement} input
 * @param {any} value
 */
function showValue(input, value) {
  if (input.type === "range") showOnSlider(input, value);
  else if (input.type === "checkbox") input.checked = value;
  else if (input.type === "radio") input.checked = input.value === String(value);
  else if (!beingTyped.has(input) && input.value !== spelt(value)) input.value = spelt(value);
}

/**
 * Bring the controls and texts within `root` up to the last reply.
 * @param {ParentNode} [root]
 */
export function showControls(root = document) {
  if (!last) return;
  const { values, texts, refused } = last;
  for (const control of all("[data-control]", root)) {
    control.toggleAttribute("hidden", !(dataOf(control, "control") in values));
  }
  /** @type {HTMLInputElement[]} */
  const inputs = all("input[data-key], select[data-key]", root);
  for (const input of inputs) {
    const key = dataOf(input, "key");
    input.ariaInvalid = key in refused ? "true" : null;
    const isNewSlider = input.type === "range" && !hasScale(input);
    if (key in values && (isNewSlider || !relay.isUnsettled(key))) showValue(input, values[key]);
  }
  for (const place of all("[data-text]", root)) write(place, texts[dataOf(place, "text")] ?? "");
}

/** @param {HTMLInputElement} slider */
function takeSlider(slider) {
  const value = scaleOf(slider).valueAt(Number(slider.value));
  relay.edit(dataOf(slider, "key"), value);
  /** @type {HTMLInputElement} */
  const box = one(BOX, around(slider, ".control"));
  beingTyped.delete(box);
  box.value = spelt(value);
  slider.ariaValueText = spelt(value);
  fillTrack(slider);
}

/** @param {HTMLInputElement} input */
function takeChange(input) {
  const key = dataOf(input, "key");
  beingTyped.delete(input);
  if (key === "preset") relay.act({ preset: input.value });
  else relay.edit(key, input.type === "checkbox" ? input.checked : input.value);
}

/**
 * @param {HTMLButtonElement} button
 * @param {MouseEvent} event
 */
function takeClick(button, { detail: clicks }) {
  const key = dataOf(button, "key");
  // A double click's second half would swap a pin back, or remove whatever has moved under the pointer.
  if (clicks > 1 && /^pin\.|\.remove$/.test(key)) return;
  const target = last?.links[key];
  if (target) go(target[0], withCursor(target[1]));
  else relay.act({ [key]: button.value });
}

export function startControls() {
  on("reply", (answer) => {
    last = answer;
    showControls();
  });
  listen("pointerdown", SLIDER, (slider) => beginDrag({ element: slider, holdsAxes: !scaleOf(slider).rescales }));
  listen("input", SLIDER, takeSlider);
  listen("input", BOX, (box) => beingTyped.add(box));
  listen("focusout", BOX, (box) => beingTyped.delete(box));
  listen("keydown", BOX, (box, event) => {
    if (event.key !== "Escape") return;
    // An Escape that takes back what was typed does nothing else.
    if (beingTyped.has(box) || box.ariaInvalid) event.preventDefault();
    beingTyped.delete(box);
    relay.dropRefused();
  });
  listen("change", "input[data-key]:not([type=range]), select[data-key]", takeChange);
  listen("click", "button[data-key]", takeClick);
  // The tabs sit at the window's lower edge, so what they open would be out of sight.
  listen("click", ".details .tabs input", (tab) => {
    around(tab, ".details").scrollIntoView({ block: "nearest", behavior: prefersStillness() ? "auto" : "smooth" });
  });
}
