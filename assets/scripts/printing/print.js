// Ctrl+P and the button Print wait until every figure has come.
import { listen } from "../core/dom.js";
import { on } from "../core/events.js";
import { relay } from "../core/relay.js";
import { setForPaper } from "../page/look.js";
import { isWorking } from "../page/work.js";
import { plots } from "../plots/plot.js";

/** @type {((isWanted: boolean) => void) | null} It ends the wait, and is told whether to print. */
let endWait = null;

/** Stop, a lost connection or a second call prints what there is. Leaving the page prints nothing. */
async function printWhenReady() {
  if (endWait) {
    endWait(true);
    return;
  }
  const ready = new Promise((resolve) => {
    endWait = resolve;
  });
  document.body.classList.add("printing");
  setForPaper(true);
  const isWanted = await ready;
  endWait = null;
  document.body.classList.remove("printing");
  if (isWanted) window.print();
  setForPaper(false);
}

function printIfDone() {
  if (relay.isIdle() && !isWorking()) endWait?.(true);
}

/** @param {KeyboardEvent} event */
function printByKey(event) {
  const isPrintKey = event.key === "p" && (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  if (!isPrintKey || !plots.size) return;
  event.preventDefault();
  if (!event.repeat) printWhenReady();
}

export function startPrinting() {
  on("settled", printIfDone);
  on("connection", (reached) => {
    if (!reached) endWait?.(true);
  });
  on("navigate", () => endWait?.(false));
  listen("click", "#stop", () => setTimeout(printIfDone));
  listen("click", "#print", printWhenReady);
  addEventListener("keydown", printByKey);
}
