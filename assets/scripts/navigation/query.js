// The query of the address says how the window shows a page: for a projector, or on the stage.
// That belongs to the window and not to a step of its history, so Back leaves it as it is.

/**
 * What is on the stage.
 * @typedef {object} Staged
 * @property {string[]} plots The names of the plots. If there are none, the page's main plots are meant.
 * @property {string[] | null} sliders The keys of the controls. Null means the usual ones of the page.
 */

/** @typedef {{projector: boolean, stage: Staged | null}} Showing */

/**
 * @param {string} query
 * @returns {Showing}
 */
export function readQuery(query) {
  const keys = new URLSearchParams(query);
  const listOf = (/** @type {string} */ key) => [...new Set(keys.get(key)?.split(",").filter(Boolean))];
  const sliders = keys.has("sliders") ? listOf("sliders") : null;
  const stage = keys.has("stage") ? { plots: listOf("stage"), sliders } : null;
  return { projector: keys.has("projector"), stage };
}

/**
 * Return the query with its "?", or an empty text.
 * @param {Showing} showing
 */
export function writeQuery({ projector, stage }) {
  const spelt = (/** @type {string[]} */ list) => list.map(encodeURIComponent).join(",");
  const parts = [];
  if (projector) parts.push("projector");
  if (stage) parts.push(stage.plots.length ? `stage=${spelt(stage.plots)}` : "stage");
  if (stage?.sliders) parts.push(`sliders=${spelt(stage.sliders)}`);
  return parts.length ? `?${parts.join("&")}` : "";
}

/**
 * Return one query with the keys of another site, such as a course's, and those that `writeQuery` has written.
 * @param {string} foreign Any of our keys in it are left out.
 * @param {string} own
 */
export function joinQueries(foreign, own) {
  const isOurs = (/** @type {string} */ part) => ["projector", "stage", "sliders"].includes(part.split("=")[0]);
  const kept = foreign
    .slice(1)
    .split("&")
    .filter((part) => !isOurs(part));
  const parts = [...kept, own.slice(1)].filter(Boolean);
  return parts.length ? `?${parts.join("&")}` : "";
}

/** @type {Showing | undefined} */
let current;

/** Return how this window shows its page. At first that is what the address says. */
export function showing() {
  current ??= readQuery(location.search);
  return current;
}

/** @param {Partial<Showing>} changes */
export function changeShowing(changes) {
  current = { ...showing(), ...changes };
}

/**
 * Give other names to the plots and controls on the stage, if there is one.
 * @param {Record<string, string>} names Each new name, by the present one.
 */
export function renameOnStage(names) {
  const stage = current?.stage;
  if (!stage) return;
  const renamed = (/** @type {string[]} */ list) =>
    list.map((name) => (Object.hasOwn(names, name) ? names[name] : name));
  changeShowing({ stage: { plots: renamed(stage.plots), sliders: stage.sliders && renamed(stage.sliders) } });
}
