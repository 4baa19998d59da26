// What stands on the stage. The page's own elements stay where they are in the document, and only get a mark:
// assets/stage.css hides all others, and lays the marked ones out as if they were children of the app.
import { all, dataOf } from "../core/dom.js";

/** These accompany the plots, where the page has them. */
const COMPANY = "#page :is(.banner, .lead, .player, .pins)";

/** Return the names of the page's main plots. A page such as the gallery has none. */
export function mainPlots() {
  return all(".main-plots [data-plot]").map((card) => dataOf(card, "plot"));
}

/**
 * Return the cards of the named plots. If the page has none of them, its main plots take their place.
 * @param {string[]} names
 */
export function cardsFor(names) {
  const named = all("[data-plot]").filter((card) => names.includes(dataOf(card, "plot")));
  return named.length ? named : all(".main-plots [data-plot]");
}

/**
 * Return the grid for so many plots on a screen that is wider than it is high.
 * @param {number} count
 */
export function gridFor(count) {
  const rows = count <= 3 ? 1 : Math.ceil(Math.sqrt(count / 2));
  return { rows, columns: Math.ceil(count / rows) };
}

/**
 * Mark these cards and their company as "shown", and their ancestors as "around". Without cards, remove all marks.
 * @param {HTMLElement[]} cards
 */
export function markCast(cards) {
  /** @type {Map<HTMLElement, string>} */
  const marks = new Map();
  for (const element of cards.length ? [...cards, ...all(COMPANY)] : []) {
    marks.set(element, "shown");
    let ancestor = element.parentElement;
    while (ancestor && ancestor.id !== "app") {
      marks.set(ancestor, "around");
      ancestor = ancestor.parentElement;
    }
  }
  for (const element of all("[data-stage]")) if (!marks.has(element)) delete element.dataset.stage;
  for (const [element, mark] of marks) if (element.dataset.stage !== mark) element.dataset.stage = mark;
}
