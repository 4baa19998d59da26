// The page's look: light or dark, wide or narrow, and for a projector or not. The server draws its figures to match.
/** @import { Look } from "../core/types.js" */
import { listen } from "../core/dom.js";
import { emit } from "../core/events.js";
import { relay } from "../core/relay.js";
import { recall, store } from "../core/storage.js";
import { writeShowing } from "../navigation/history.js";
import { changeShowing, showing } from "../navigation/query.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** A phone, either way up. The style sheets have the same condition. */
const isSmall = matchMedia("(max-width: 760px), (max-height: 450px)");

/** The user's choices, which this browser keeps. */
const chosen = { theme: recall("localStorage", "theme"), projector: recall("localStorage", "projector") };
let forPaper = false;

function isProjectorOn() {
  return showing().projector || chosen.projector === "on";
}

/** @returns {Look} */
export function look() {
  if (forPaper) return { dark: false, compact: false, projector: false };
  return {
    dark: chosen.theme ? chosen.theme === "dark" : prefersDark.matches,
    compact: isSmall.matches,
    // The stage is always for a hall.
    projector: !isSmall.matches && (isProjectorOn() || showing().stage !== null),
  };
}

/** Return whether the page is getting ready to be printed. */
export function isForPaper() {
  return forPaper;
}

/** @param {boolean} wanted */
export function setForPaper(wanted) {
  forPaper = wanted;
  changeLook();
}

/** Give the document the present look. */
export function applyLook() {
  const { dark, projector } = look();
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  document.documentElement.classList.toggle("projector", projector);
  document.getElementById("theme")?.setAttribute("aria-pressed", String(dark));
  document.getElementById("projector")?.setAttribute("aria-pressed", String(projector));
}

/** Give the document and the figures a look that has changed. */
export function changeLook() {
  applyLook();
  emit("look");
  relay.refresh();
}

/**
 * @param {keyof typeof chosen} key
 * @param {string} value
 */
function choose(key, value) {
  chosen[key] = value;
  store("localStorage", key, value);
  changeLook();
}

export function startLook() {
  applyLook();
  prefersDark.addEventListener("change", changeLook);
  isSmall.addEventListener("change", changeLook);
  listen("click", "#theme", () => choose("theme", look().dark ? "light" : "dark"));
  listen("click", "#projector", () => {
    const projector = !isProjectorOn();
    changeShowing({ projector });
    writeShowing();
    choose("projector", projector ? "on" : "off");
  });
}
