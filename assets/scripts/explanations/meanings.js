// What there is to explain at a point of the page, or at the keyboard's focus.
/** @import { Term } from "./vocabulary.js" */
import { all, around, byId, one } from "../core/dom.js";
import { cheapest, gapToPointer } from "../core/geometry.js";
import { plotAround } from "../plots/plot.js";
import { drawnWords } from "../plots/plotly.js";
import { searchTerms, termsWithin } from "./terms.js";

/** @typedef {Term | {help: Element | string}} Row One paragraph of an explanation. */

/**
 * @typedef {object} Explanation
 * @property {Element} element The element that is explained.
 * @property {Element | Range} at The box stands beside this.
 * @property {Row[]} rows
 */

/** @typedef {{target: EventTarget | null, clientX: number, clientY: number, pointerType?: string}} Pointer */

/** In running text, one term is explained at a time. */
const TEXTS = [
  ".headline, .remark, #readout, .listing td > *, .listing caption, [data-text=words], .cost, .chips > span, .group > h2",
  ".gallery article > :is(h3, p), .guide :is(.markdown, h2, .aside)",
].join();
/** Of a label, all terms are explained together. */
const LABELS = [
  ".control > :first-child, .tabs label, .segments label, .card .title, .card > h2",
  "th, caption, summary, button:not(.choice, .handle)",
].join();

/** @param {Element} element */
function termsOf(element) {
  return termsWithin(element).map(({ term }) => term);
}

/**
 * @param {string} text
 * @param {Element} element
 */
function termsIn(text, element) {
  return searchTerms(text, element).map(({ term }) => term);
}

/**
 * Return the candidate that is nearest to the pointer, if any is within reach.
 * @template Candidate
 * @param {Candidate[]} candidates
 * @param {(candidate: Candidate) => Iterable<DOMRect>} areasOf
 * @param {Pointer} pointer
 * @param {number} reach
 * @returns {Candidate | undefined}
 */
function nearest(candidates, areasOf, pointer, reach) {
  const gapTo = (/** @type {Candidate} */ candidate) =>
    Math.min(...Array.from(areasOf(candidate), (area) => gapToPointer(area, pointer)));
  const withinReach = candidates.filter((candidate) => gapTo(candidate) <= reach);
  return cheapest(withinReach, gapTo);
}

/**
 * Return a control's help, and then what its name, its choice and the help's symbols mean.
 * @param {Element} control
 * @returns {Row[]}
 */
function aboutControl(control) {
  const [label] = control.children;
  const help = one(".help", control);
  const symbol = label.querySelector(".symbol");
  const menu = control.matches("[data-control=preset]") ? null : control.querySelector("select");
  const inChoice = termsIn(menu?.selectedOptions[0]?.text ?? "", control);
  const inName = termsWithin(label).filter(({ range }) => !symbol || !range.intersectsNode(symbol));
  const inHelp = termsWithin(help).filter(({ isSymbol, range }) => isSymbol && String(range) !== symbol?.textContent);
  const further = [...inChoice, ...[...inName, ...inHelp].map(({ term }) => term)];
  const repeatsHelp = (/** @type {Term} */ term) =>
    term.meaning.slice(0, 24) === help.textContent.slice(0, 24) || term.symbol === symbol?.textContent;
  return [{ help }, ...further.filter((term) => !repeatsHelp(term))];
}

/**
 * The axes of a 3-D plot are no elements, so its title speaks for them.
 * @param {Element} card
 */
function aboutTitle(card) {
  const axes = Object.values(plotAround(card)?.shown?.layout.scene ?? {});
  const titles = axes.map((axis) => axis?.title?.text?.replaceAll("<sub>", "_").replace(/<.*?>/g, " ") ?? "");
  return [...termsOf(one(".title", card)), ...termsIn(titles.join(" "), card)];
}

/**
 * @param {HTMLElement} label
 * @returns {Row[]}
 */
function aboutLabel(label) {
  if (label.matches(".control > *")) return aboutControl(around(label, ".control"));
  if (label.matches(".title")) return aboutTitle(around(label, ".card"));
  const help = label.dataset.help ?? (label.textContent ? null : label.ariaLabel);
  return help ? [{ help }, ...termsOf(label)] : termsOf(label);
}

/**
 * Return the running text under the pointer, if any. Words that lie over a plot let the pointer through.
 * @param {Element} target
 * @param {Pointer} pointer
 */
function textUnder(target, pointer) {
  const overPlot = target.closest(".canvas")?.querySelector(".overlay p");
  const isOnIt = overPlot && gapToPointer(overPlot.getBoundingClientRect(), pointer) === 0;
  return target.closest(TEXTS) ?? (isOnIt ? overPlot : null);
}

/**
 * @param {Pointer} pointer
 * @param {number} reach A term may be so many pixels away.
 * @returns {Explanation | null}
 */
export function explanationAt(pointer, reach) {
  const { target } = pointer;
  if (!(target instanceof Element) || target.closest("dialog")) return null;
  const isFinger = pointer.pointerType === "touch";

  const text = textUnder(target, pointer);
  if (text) {
    const found = nearest(termsWithin(text), ({ range }) => range.getClientRects(), pointer, reach);
    return found ? { element: text, at: found.range, rows: [found.term] } : null;
  }

  // A finger on a control's input is at work.
  const control = isFinger ? null : target.closest(".control");
  if (control) return { element: control, at: control, rows: aboutControl(control) };

  const plot = target.closest(".plot");
  /** @type {HTMLElement | null | undefined} */
  let label = target.closest(LABELS);
  if (!label && plot) label = nearest(drawnWords(plot), (words) => [words.getBoundingClientRect()], pointer, reach);
  // The browser shows a title to the mouse by itself.
  if (!label || (label.title && !isFinger)) return null;
  return { element: label, at: label, rows: aboutLabel(label) };
}

/**
 * One stop of the keyboard speaks for all that is around it, as a plot's title does for its axes, legend and notes.
 * @param {HTMLElement} element
 * @returns {Explanation | null}
 */
export function explanationOfFocus(element) {
  /** @type {(at: Element, rows: Row[]) => Explanation} */
  const about = (at, rows) => ({ element, at, rows });
  if (element.closest("dialog")) return null;
  const control = element.closest(".control");
  if (control) return about(control, aboutControl(control));
  if (element.matches(".card .title, .gallery .tools a")) {
    const card = around(element, ".card");
    return about(one(".title", card), [...aboutTitle(card), ...drawnWords(card).flatMap(termsOf)]);
  }
  if (element.matches("#scrub")) return about(around(element, ".player"), termsOf(byId("readout")));
  if (element.matches(".summary")) return about(element, termsOf(element));
  if (element.matches(".listing")) {
    return about(element, all("th > *, td > *, caption, thead th", element).flatMap(termsOf));
  }
  if (element.matches(".grid input[type=text]")) {
    return about(around(element, ".grid"), all("th, caption", around(element, "table")).flatMap(termsOf));
  }
  if (element.matches(".handle")) return about(element, [{ help: element.ariaLabel ?? "" }]);
  /** @type {HTMLElement | null} */
  const label = element.closest(LABELS);
  return label && about(label, aboutLabel(label));
}
