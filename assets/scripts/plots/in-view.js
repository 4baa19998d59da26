// Which plot the reader is looking at, and bringing into view the one that an address names with `?plot=`.
import { all } from "../core/dom.js";
import { on } from "../core/events.js";
import { relay } from "../core/relay.js";
import { here } from "../navigation/history.js";
import { isWorking } from "../page/work.js";
import { plots } from "./plot.js";

/** @type {{name: string, isMarked: boolean} | null} */
let sought = null;

/**
 * Return the share of a card's height that is in the window, below the top bar.
 * @param {HTMLElement} card
 */
function shareSeen(card) {
  const { top, bottom, height } = card.getBoundingClientRect();
  const covered = Math.max(document.querySelector("#app > header")?.getBoundingClientRect().bottom ?? 0, 0);
  return height ? (Math.min(bottom, innerHeight) - Math.max(top, covered)) / height : -Infinity;
}

/** Return the name of the first plot that is nearly whole, or else of the one that is cut least. */
export function plotInView() {
  const cards = all("[data-plot]");
  const shares = cards.map(shareSeen);
  const enough = Math.min(0.8, Math.max(...shares));
  return cards[shares.findIndex((share) => share >= enough)]?.dataset.plot ?? null;
}

/** What arrives above the plot pushes it down, so it is followed until the work is done or the reader takes over. */
function followSought() {
  const card = sought && plots.get(sought.name)?.card;
  if (!sought || !card || !here()) return;
  card.scrollIntoView({ block: "nearest" });
  if (!sought.isMarked) {
    const boxShadow = ["0 0 0 3px var(--accent)", "0 0 0 3px transparent"];
    card.animate({ boxShadow }, { duration: 2000, easing: "ease-in" });
  }
  sought.isMarked = true;
  if (relay.isIdle() && !isWorking()) giveUp();
}

function giveUp() {
  sought = null;
}

export function startSeeking() {
  on("navigate", ({ plot }) => {
    sought = plot ? { name: plot, isMarked: false } : null;
  });
  on("settled", followSought);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, giveUp, { passive: true });
}
