// All that the scripts know of Dash: its components of ours, its start, its callback and its way to fill a slot.
/** @import { Fields, Reply } from "../core/types.js" */
import { pause } from "../core/pause.js";

/**
 * Give Dash the components behind `controls.Input` and `markup.Markup`, and have it say when the shell is built.
 * @param {() => void} whenBuilt
 */
export function joinDash(whenBuilt) {
  const components = {
    Input: (/** @type {Fields} */ { attributes }) => React.createElement("input", attributes),
    Markup: (/** @type {Fields} */ { tag, kind, source }) =>
      React.createElement(tag, { className: kind, dangerouslySetInnerHTML: { __html: source } }),
  };
  // Dash looks both up by name on the window.
  const globals = /** @type {Fields} */ (window);
  globals.lvq = components;
  globals.dash_clientside ??= {};
  globals.dash_clientside.lvq = { start: () => void setTimeout(whenBuilt) };
}

/**
 * Return the body that calls the one Dash callback.
 *
 * We call it ourselves. Dash's scheduler drops every answer that a newer value supersedes, so plots would freeze
 * during a drag, and its passes through React take half as long as drawing the plots.
 * @param {Fields} request
 */
export function callbackBody(request) {
  return JSON.stringify({
    output: "reply.data",
    outputs: { id: "reply", property: "data" },
    inputs: [{ id: "request", property: "data", value: request }],
    changedPropIds: ["request.data"],
  });
}

/**
 * Return what the callback has returned, given the JSON of Dash's response.
 * @param {Fields} response
 */
export function callbackResult(response) {
  return response.response.reply.data;
}

/**
 * Put a reply's slots into the document. React takes a moment for that, so this waits until their marks are there.
 * @param {Reply} reply
 */
export async function fillSlots({ slots, shapes }) {
  for (const [name, children] of Object.entries(slots)) dash_clientside.set_props(name, { children });
  const markOf = (/** @type {string} */ name) =>
    document.getElementById(name)?.firstElementChild?.getAttribute("data-shape");
  const areThere = () => Object.entries(shapes).every(([name, mark]) => markOf(name) === mark);
  for (let tries = 0; tries < 200 && !areThere(); tries++) await pause(8);
}
