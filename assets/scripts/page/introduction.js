// A page's introduction shows to whoever has come to a bare address and has not dismissed it, and to whoever asks.
/** @import { Fields, Place } from "../core/types.js" */
import { all, byId, listen, one } from "../core/dom.js";
import { on } from "../core/events.js";
import { recall, store } from "../core/storage.js";
import { look } from "./look.js";

const HAS_ITS_OWN_WORDS = /(?:^|&)view\.(?:lesson|reading|title|question|plots)=/;

/** It is true if the introduction shows by itself, which it never does on a projector. */
let isOffered = false;
/** It is true if the user has asked for it with its button. */
let isAskedFor = false;
/** @type {string | null} The page whose introduction would show. */
let page = null;

function show() {
  const parts = all("[data-introduces]");
  for (const part of parts) part.hidden = part.dataset.introduces !== page;
  const exists = parts.some((part) => !part.hidden);
  const isShown = exists && (isAskedFor || (isOffered && !look().projector));
  byId("toggle-intro").hidden = !exists;
  byId("toggle-intro").ariaExpanded = String(isShown);
  one(".intro").hidden = !isShown;
  tellHeight();
}

/** The style sheets take its height from the room for the plots. */
function tellHeight() {
  const { style } = byId("app");
  if (one(".intro").hidden) style.removeProperty("--intro");
  else style.setProperty("--intro", `${one(".intro").getBoundingClientRect().height}px`);
}

/**
 * The address gains a link with the first reply, so after a reload only this tab knows how its visitor came.
 * @param {boolean} byLink
 */
function noteArrival(byLink) {
  store("sessionStorage", "arrival", byLink ? "link" : "bare");
  isOffered = !byLink && recall("localStorage", "intro") !== "dismissed";
  isAskedFor = false;
}

/** @param {boolean} wanted */
function choose(wanted) {
  store("localStorage", "intro", wanted ? "shown" : "dismissed");
  noteArrival(false);
  isOffered = wanted;
  isAskedFor = wanted && look().projector;
  show();
  if (wanted) scrollTo(0, 0);
}

/** @param {Place} place */
function followPage({ path, link }) {
  const now = HAS_ITS_OWN_WORDS.test(link) ? null : path;
  if (now === page) return;
  page = now;
  show();
}

export function startIntroduction() {
  if (window.top !== window) return;
  /** @type {Fields | undefined} */
  const load = performance.getEntriesByType("navigation")[0];
  const before = load?.type === "navigate" ? null : recall("sessionStorage", "arrival");
  noteArrival(before ? before === "link" : location.hash.length > 1);

  new ResizeObserver(tellHeight).observe(one(".intro"));
  on("navigate", followPage);
  on("reply", followPage);
  on("look", show);
  // A link that is pasted into an open tab loads nothing.
  window.navigation?.addEventListener("navigate", ({ hashChange, navigationType }) => {
    if (!hashChange || navigationType === "traverse") return;
    noteArrival(true);
    show();
  });
  listen("click", "#toggle-intro", () => choose(Boolean(one(".intro").hidden)));
  listen("click", "#close-intro", () => {
    choose(false);
    byId("toggle-intro").focus();
  });
}
