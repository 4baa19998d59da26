// The stage: some plots fill the screen, with the headline, the player and the controls that the lecturer picks.
// The query of the address says what is on it, so a link can open on it, and the server need not know of it.
/** @import { Answer } from "../core/types.js" */
/** @import { Staged } from "../navigation/query.js" */
import { all, around, byId, dataOf, listen, targetIn } from "../core/dom.js";
import { on } from "../core/events.js";
import { closeDialogs } from "../dialogs/dialogs.js";
import { here, writeShowing } from "../navigation/history.js";
import { changeShowing, showing } from "../navigation/query.js";
import { changeLook } from "../page/look.js";
import { cardsFor, gridFor, mainPlots, markCast } from "./cast.js";
import { areOnePick, offerSliders, showSliders, usualSliders } from "./sliders.js";

/** @type {string | null} The path of the page that is shown. It is null before the first reply. */
let page = null;
/** @type {Map<string | null, Staged["sliders"]>} The controls that the lecturer has picked on each page. */
const picks = new Map();
/** @type {{opener: HTMLElement, scroll: number} | null} Where the user was before the stage. */
let wayBack = null;

function picker() {
  return /** @type {HTMLDetailsElement} */ (byId("stage-picker"));
}

/**
 * Return a stage for these plots, with the controls that were picked last on this page.
 * @param {string[]} [plots] By default these are the main plots, whichever those are as the state changes.
 * @returns {Staged}
 */
export function stageFor(plots = []) {
  // Each step of a lesson has sliders of its own.
  const picked = here()?.hasScenario ? picks.get(page) : undefined;
  return { plots, sliders: picked ?? null };
}

function slidersOnStage() {
  const { stage } = showing();
  return stage ? (stage.sliders ?? usualSliders()) : [];
}

/** Return the page's own button that pins what is shown, if it has one that works. */
function pinButton() {
  return all("#page [data-key='pin.add']:enabled:not([hidden])").at(0);
}

/** Bring the document into line with what the query says. */
function arrange() {
  const { stage } = showing();
  const cards = stage ? cardsFor(stage.plots) : [];
  markCast(cards);
  showSliders(slidersOnStage());
  document.documentElement.classList.toggle("staged", stage !== null);
  byId("stage").hidden = stage === null;
  if (!stage) return;
  byId("stage-pin").hidden = !pinButton();
  const { rows, columns } = gridFor(cards.length);
  const { style } = byId("app");
  style.setProperty("--rows", String(rows));
  style.setProperty("--columns", String(columns));
  document.documentElement.classList.toggle("alone", cards.length === 1);
}

/** @param {Staged | null} stage */
function change(stage) {
  const isOtherLook = (showing().stage === null) !== (stage === null);
  changeShowing({ stage });
  arrange();
  writeShowing();
  if (isOtherLook) changeLook();
}

/** A browser may refuse, as in an iframe or on some phones. The stage then fills the window. */
function fillScreen() {
  document.documentElement.requestFullscreen?.().catch(() => {});
}

/**
 * @param {string[]} plots
 * @param {HTMLElement} opener
 */
function enter(plots, opener) {
  wayBack ??= { opener, scroll: scrollY };
  change(stageFor(plots));
  fillScreen();
  const starts = all("#play, #stage [type=range]:enabled, #stage-leave");
  starts.find((control) => control.getClientRects().length)?.focus({ preventScroll: true });
}

function leave() {
  if (!showing().stage) return;
  picker().open = false;
  change(null);
  if (document.fullscreenElement) document.exitFullscreen();
  scrollTo(0, wayBack?.scroll ?? 0);
  wayBack?.opener.focus({ preventScroll: true });
  wayBack = null;
}

/** @param {HTMLInputElement} box */
function pick({ value: key, checked }) {
  const { stage } = showing();
  if (!stage) return;
  // A control that this state lacks stays picked.
  const sliders = slidersOnStage().filter((each) => !areOnePick(each, key));
  if (checked) sliders.push(key);
  picks.set(page, sliders);
  change({ ...stage, sliders });
}

/** Escape closes the uppermost of a dialog, the list of sliders and the stage. */
function closeUppermost() {
  if (document.querySelector("dialog[open]")) {
    closeDialogs();
  } else if (picker().open) {
    picker().open = false;
    byId("stage-pick").focus();
  } else {
    leave();
  }
}

/** @param {Answer} answer */
function followReply({ path, slots }) {
  const { stage } = showing();
  const isOpenedByLink = page === null;
  if (isOpenedByLink && stage) picks.set(path, stage.sliders);
  page = path;
  if (Object.keys(slots).length) byId("stage-enter").hidden = !mainPlots().length;
  if (!stage) return;
  if (cardsFor(stage.plots).length) arrange();
  else leave();
}

export function startStage() {
  on("reply", followReply);
  on("release", () => {
    if (showing().stage) arrange();
  });
  on("departure", leave);
  // Back and Forward stay on the stage as long as they stay on the page.
  on("navigate", ({ path }) => {
    if (page !== null && path !== page) leave();
  });
  listen("click", "#stage-enter", (button) => enter([], button));
  listen("click", ".enlarge", (button) => enter([dataOf(around(button, "[data-plot]"), "plot")], button));
  listen("click", "#stage-pin", () => pinButton()?.click());
  listen("click", "#stage-leave", leave);
  listen("click", "#stage-fill", fillScreen);
  listen("click", "#stage-pick", () => offerSliders(slidersOnStage()));
  listen("change", "#stage-choices input", pick);
  document.addEventListener("pointerdown", (event) => {
    if (!targetIn(event, "#stage-picker")) picker().open = false;
  });
  addEventListener("keydown", ({ key, defaultPrevented }) => {
    if (key === "Escape" && !defaultPrevented && showing().stage) closeUppermost();
  });
  // On a full screen the browser keeps Escape for itself.
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && showing().stage) closeUppermost();
  });
  byId("stage-fill").hidden = !document.fullscreenEnabled;
}
