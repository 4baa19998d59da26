// The dialog Export: a plot as an image, as numbers or as Python, and the scenario as a file.
/** @import { Fields } from "../core/types.js" */
import { all, dataOf, inputById, listen } from "../core/dom.js";
import { BYTE_ORDER_MARK, download } from "../core/download.js";
import { ask } from "../page/asking.js";
import { clock } from "../player/clock.js";
import { compose } from "../plots/compose.js";
import { plotInView } from "../plots/in-view.js";
import { labelOf, plots } from "../plots/plot.js";
import { attempt, whenOpened } from "./dialogs.js";
import { pngOf, svgOf } from "./image.js";

/** @param {string} name */
function part(name) {
  return inputById(`export-${name}`);
}

/**
 * @param {string} kind
 * @param {Fields} [more]
 */
function askAboutPlot(kind, more) {
  return ask({ kind, plot: part("plot").value, cursor: clock.cursor, ...more });
}

/**
 * @param {typeof svgOf | typeof pngOf} imageOf
 * @param {string} extension
 */
async function saveImage(imageOf, extension) {
  const name = part("plot").value;
  const look = { width: part("width").value, size: part("size").value, titled: part("titled").checked };
  const { figure, origin } = await askAboutPlot("figure", look);
  // A listing can be exported too, but is not among the plots.
  download(await imageOf(compose(figure, plots.get(name)), origin), `${name}.${extension}`);
}

/**
 * @param {string} kind
 * @param {string} name
 */
async function saveTable(kind, name) {
  const { text } = await askAboutPlot(kind);
  download(/\P{ASCII}/u.test(text) ? BYTE_ORDER_MARK + text : text, `${name}.csv`);
}

/** @type {Record<string, () => Promise<void>>} What each button does, by its `data-save`. */
const SAVERS = {
  svg: () => saveImage(svgOf, "svg"),
  png: () => saveImage(pngOf, "png"),
  plot_csv: () => saveTable("plot_csv", part("plot").value),
  run_csv: () => saveTable("run_csv", "run"),
  scenario: async () => download((await askAboutPlot("scenario")).text, "scenario.json"),
};

async function showProgram() {
  part("python").value = "# Waiting for the work on this page…";
  part("python").value = (await askAboutPlot("python")).text;
}

function listPlots() {
  const seen = plotInView();
  const options = all("[data-plot], [data-export]").map((card) => {
    const name = card.dataset.plot ?? card.dataset.export;
    return new Option(labelOf(card), name, false, name === seen);
  });
  part("plot").replaceChildren(...options);
  part("of-plot").hidden = !options.length;
  if (options.length) attempt("export", showProgram);
}

export function startExport() {
  whenOpened("export", listPlots);
  listen("change", "#export-plot", () => attempt("export", showProgram));
  listen("click", "[data-save]", (button) => attempt("export", SAVERS[dataOf(button, "save")]));
}
