// The box that shows an explanation.
/** @import { Explanation, Row } from "./meanings.js" */
import { byId, make } from "../core/dom.js";
import { splitAtSubscripts, withSubscripts } from "../core/text.js";
import { placeBeside } from "./placing.js";

/** @typedef {"mouse" | "touch" | "keyboard"} Means */

/** @type {(Explanation & {by: Means}) | null} */
let open = null;

/** Return the explanation that is shown, and the means by which it was asked for. */
export function openExplanation() {
  return open;
}

export function explanationBox() {
  return byId("explanation");
}

/** @param {Row} row */
function paragraphOf(row) {
  if ("help" in row) {
    return typeof row.help === "string"
      ? make("p", {}, row.help)
      : make("p", {}, ...row.help.cloneNode(true).childNodes);
  }
  const words = (/** @type {string} */ text) => withSubscripts(splitAtSubscripts(text));
  const paragraph = make("p", {}, make("b", {}, ...words(`${row.name}. `)), make("span", {}, ...words(row.meaning)));
  if (row.symbol) paragraph.prepend(make("b", { className: "symbol" }, ...words(row.symbol)), " ");
  return paragraph;
}

export function hideExplanation() {
  if (!open) return;
  if (open.element.getAttribute("aria-describedby") === "explanation") open.element.removeAttribute("aria-describedby");
  explanationBox().hidden = true;
  open = null;
}

/**
 * Show an explanation in place of the last. Null, or one without rows, shows none.
 * @param {Explanation | null} found
 * @param {Means} by
 */
export function showExplanation(found, by) {
  if (found && open?.element === found.element && open.by === by && String(open.at) === String(found.at)) return;
  hideExplanation();
  if (!found?.rows.length) return;
  open = { ...found, by };
  const box = explanationBox();
  box.replaceChildren(...[...new Set(found.rows)].map(paragraphOf));
  box.className = `by-${by}`;
  box.classList.toggle("long", box.children.length > 4);
  if (by === "keyboard" && !found.element.hasAttribute("aria-describedby")) {
    found.element.setAttribute("aria-describedby", "explanation");
  }
  followExplained();
}

/** Put the box beside what it explains, or hide it if that has gone. */
export function followExplained() {
  if (!open) return;
  const area = open.at.getBoundingClientRect();
  if (!area.width) {
    hideExplanation();
    return;
  }
  // A smooth scroll may still be bringing the focus into view.
  const isInView = area.bottom >= 0 && area.top <= innerHeight;
  explanationBox().hidden = !isInView;
  if (isInView) placeBeside(explanationBox(), area, open.element);
}
