// The glossary's terms in what a page shows, be that HTML or a plot's SVG. No element is changed for them.
import { all, byId, dataOf } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { on } from "../core/events.js";
import { DRAWN_SUBSCRIPT } from "../plots/plotly.js";
import { Vocabulary } from "./vocabulary.js";

/** @type {Map<string, Vocabulary>} */
const vocabularies = new Map();
let subjectOfPage = "unknown";
/** @type {WeakMap<Element, Node | null>} The first child that each element had when its terms were underlined. */
const underlined = new WeakMap();

/**
 * In the gallery, the page that a figure links to says what its subject is.
 * @param {Element} element
 */
function subjectOf(element) {
  const entry = element.closest(".gallery .card") ?? element.closest(".gallery article");
  const path = entry?.querySelector("a[data-path]")?.getAttribute("data-path");
  if (!path) return subjectOfPage;
  return path === "/equilibrium" ? "equilibrium" : "learning";
}

/**
 * Return the terms in a text that belongs to this element.
 * @param {string} text
 * @param {Element} element
 */
export function searchTerms(text, element) {
  const subject = subjectOf(element);
  let vocabulary = vocabularies.get(subject);
  if (!vocabulary) {
    vocabulary = new Vocabulary(JSON.parse(dataOf(byId("explanation"), "terms")), subject);
    vocabularies.set(subject, vocabulary);
  }
  return vocabulary.search(text);
}

/**
 * Return an element's text, in which a subscript follows an underscore, and the node and offset of each character.
 * @param {Element} element
 */
function read(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  /** @type {{node: Node, offset: number}[]} */
  const places = [];
  let text = "";
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const parent = /** @type {Element} */ (node.parentElement);
    if (parent.closest(".plain, math, code, option") || node.data === "\u200b") continue;
    text += parent.matches(`sub, ${DRAWN_SUBSCRIPT}`) ? "_" : " ";
    places.push({ node, offset: 0 });
    text += node.data.replace(/[\xa0\u200b]/g, " ");
    for (let offset = 0; offset < node.length; offset++) places.push({ node, offset });
  }
  return { text, places };
}

/**
 * Return the terms in an element's own text, each with its range.
 * @param {Element} element
 */
export function termsWithin(element) {
  const { text, places } = read(element);
  return searchTerms(text, element).map((finding) => {
    const first = places[finding.from];
    const last = places[finding.to - 1];
    const range = new Range();
    range.setStart(first.node, first.offset);
    range.setEnd(last.node, last.offset + 1);
    return { ...finding, range };
  });
}

/** Dots under the terms of the headline and the plots' titles show that there is something to ask. */
function underline() {
  // They wait for the end of a drag, and an older browser goes without them.
  if (currentDrag() || !CSS.highlights) return;
  const marks = CSS.highlights.get("term") ?? new Highlight();
  CSS.highlights.set("term", marks);
  for (const element of all(".headline, .card .title")) {
    if (underlined.get(element) === element.firstChild) continue;
    underlined.set(element, element.firstChild);
    for (const { range } of termsWithin(element)) marks.add(range);
  }
  for (const range of marks) if (range.collapsed) marks.delete(range);
}

/** Start after the controls and the cards, which write the texts that are underlined. */
export function startTerms() {
  on("reply", ({ texts }) => {
    subjectOfPage = texts.vocabulary ?? "unknown";
    underline();
  });
  on("release", underline);
}
