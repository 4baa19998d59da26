// The transport of a saved file.
/** @import { Transport } from "../core/types.js" */
/** @import { SavedStates, Working } from "./saved-states.js" */
import { all, dataOf } from "../core/dom.js";
import { joinQueries } from "../navigation/query.js";

/** These buttons work in every state. */
const ALWAYS_WORKING = ["reset", "view.hide"];

/**
 * Let the working controls within a slot stop only where a state was computed. The others just show their value.
 * @param {HTMLElement} slot
 * @param {Working} working
 */
function limitControls(slot, working) {
  for (const input of /** @type {HTMLInputElement[]} */ (all("[data-key]", slot))) {
    const key = dataOf(input, "key");
    const values = working[key];
    input.disabled = !values && !ALWAYS_WORKING.includes(key);
    if (!values) continue;
    input.closest("details")?.setAttribute("open", "");
    if (input.type !== "range") continue;
    const stops = values.toSorted((one, other) => (one ?? Infinity) - (other ?? Infinity));
    input.dataset.scale = JSON.stringify({ ...JSON.parse(dataOf(input, "scale")), stops });
  }
}

/**
 * @param {SavedStates} states
 * @returns {Transport}
 */
export function savedTransport(states) {
  return {
    call: (request) => states.answer(request),
    async fill({ slots }) {
      for (const [name, html] of Object.entries(slots)) {
        const slot = document.getElementById(name);
        if (!slot) continue;
        slot.innerHTML = html;
        limitControls(slot, states.working);
      }
    },
    // The site that serves the file may need its own query.
    address: (_path, link = "", query = "") =>
      `${location.href.split(/[?#]/)[0]}${joinQueries(location.search, query)}#${link}`,
  };
}
