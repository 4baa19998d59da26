// The address is the state. One gesture is one step of the browser's history.
/** @import { Answer, Edit, Fields, Place } from "../core/types.js" */
import { all, byId, dataOf, listen } from "../core/dom.js";
import { currentDrag } from "../core/drag.js";
import { emit, on } from "../core/events.js";
import { withView } from "../core/links.js";
import { rounded } from "../core/numbers.js";
import { relay } from "../core/relay.js";
import { messageOf } from "../core/text.js";
import { ask } from "../page/asking.js";
import { sayProblem } from "../page/notices.js";
import { clock } from "../player/clock.js";
import { showing, writeQuery } from "./query.js";
import { dataFor, lastLinkOf, noteVisit, resumed } from "./visits.js";

const SAME_GESTURE_MS = 900;
/** WebKit throws at the 101st change of the address within 30 s. So after a burst, changes keep a distance. */
const BURST = 25;
const SPACING_MS = 500;

/** The time by which the changes so far are paid for. */
let paidUntil = 0;
/** @type {number | null} It is set while a change of the address waits for its turn. */
let timer = null;
/** @type {(Place & {hasScenario: boolean, plays: boolean}) | null} The state of the last reply. */
let shown = null;
/** @type {(Edit & {isDragged: boolean}) | null} The last edit, if the address does not show it yet. */
let unwritten = null;
/** @type {{key: string | undefined, time: number}} The last gesture, which the same control may yet continue. */
let gesture = { key: undefined, time: 0 };
/** A damaged link stays in the address bar until something is changed. */
let isDamaged = false;

/**
 * Return the URL by which this window goes to a page's state. It keeps the projector mode, and leaves the stage.
 * @param {string} path
 * @param {string} link
 */
export function addressOf(path, link) {
  return relay.address(path, link, writeQuery({ ...showing(), stage: null }));
}

/**
 * Return a link with the player's cursor, which moves without the server.
 * @param {string} link
 */
export function withCursor(link) {
  if (!shown?.plays) return withView(link, {});
  return withView(link, { cursor: clock.cursor === null ? "" : rounded(clock.cursor, 5).replace("+", "") });
}

/** Return the state that is shown, or null while the first reply to a link is awaited. */
export function here() {
  return shown && { ...shown, link: withCursor(shown.link) };
}

/** Return whether the address is behind the state. */
export function isAddressDue() {
  return timer !== null;
}

/**
 * @param {"pushState" | "replaceState"} method
 * @param {Fields | null} state
 * @param {string} [address]
 */
function changeHistory(method, state, address) {
  paidUntil = Math.max(paidUntil, performance.now()) + SPACING_MS;
  history[method](state, "", address);
}

function beginsGesture() {
  if (!unwritten) return false;
  return unwritten.action || unwritten.key !== gesture.key || Date.now() - gesture.time > SAME_GESTURE_MS;
}

/**
 * Write the state into the address, unless the user is still changing it.
 * @param {boolean} [atOnce] If it is true, the change does not wait for its turn.
 */
function writeAddress(atOnce = false) {
  clearTimeout(timer ?? undefined);
  timer = null;
  const state = here();
  if (!state) return;
  noteVisit(state);
  if (currentDrag() || relay.isEditing() || (isDamaged && !unwritten)) return;
  const address = relay.address(state.path, state.link, writeQuery(showing()));
  if (address !== location.href) {
    const wait = paidUntil - performance.now() - BURST * SPACING_MS;
    if (wait > 0 && !atOnce) {
      timer = setTimeout(() => writeAddress(), wait);
      return;
    }
    // A frame shares its history with the page around it.
    if (beginsGesture() && window === top) changeHistory("pushState", null, address);
    else changeHistory("replaceState", history.state, address);
  }
  gesture = { key: unwritten?.isDragged ? undefined : unwritten?.key, time: Date.now() };
  unwritten = null;
  isDamaged = false;
}

/** Write into the address how the window shows its page, and leave the link as it is, be it damaged. */
export function writeShowing() {
  const address = relay.address(pathInAddress(), location.hash.slice(1), writeQuery(showing()));
  if (address !== location.href) changeHistory("replaceState", history.state, address);
}

/** Return the page of the address. The prefix may be spelt in several ways, or be missing without a proxy. */
function pathInAddress() {
  if (decodeURIComponent(location.pathname) === decodeURIComponent(dataOf(byId("app"), "prefix"))) return "/";
  const pages = all("nav [data-page]").map((anchor) => dataOf(anchor, "page"));
  return pages.find((page) => location.pathname.replace(/\/+$/, "").endsWith(page)) ?? "/";
}

/**
 * Open the state that the address names.
 * @param {Edit[]} [edits] The edits to make to it.
 * @param {string | null} [plot] The plot to bring into view.
 */
export function followAddress(edits = [], plot = null) {
  shown = null;
  unwritten = null;
  gesture = { key: undefined, time: 0 };
  const place = { path: pathInAddress(), link: location.hash.slice(1) };
  emit("navigate", { ...place, plot });
  relay.open(place.path, place.link, edits);
}

/**
 * Go to a page's state, as a new step of the history.
 * @param {string} path
 * @param {string} link
 * @param {Edit[]} [edits]
 * @param {string | null} [plot]
 */
export function go(path, link, edits = [], plot = null) {
  emit("departure");
  if (isAddressDue()) writeAddress(true);
  changeHistory("replaceState", { scroll: scrollY });
  changeHistory("pushState", { scroll: 0, fresh: true }, addressOf(path, link));
  followAddress(edits, plot);
}

/**
 * Open a point of a study on the learning page. The server knows which scenario it stands for.
 * @param {Fields} point
 */
export async function openPoint(point) {
  try {
    const { path, link } = await ask({ kind: "point", ...point });
    go(path, link);
  } catch (error) {
    sayProblem(`Not opened: ${messageOf(error)}.`);
  }
}

/**
 * Return the plot that an address asks to see.
 * @param {{search: string}} address
 */
export function plotIn({ search }) {
  return new URLSearchParams(search).get("plot");
}

/**
 * The browser cannot restore a position in a page that is not built yet, so this does it.
 * @param {string | null} target The id of the element at which a first visit begins.
 */
function scrollBack(target) {
  const { scroll, fresh } = history.state ?? { fresh: true };
  if (target && fresh) byId(target).scrollIntoView();
  else if (scroll !== undefined) scrollTo(0, scroll);
}

/** @param {string} path */
function markInTopBar(path) {
  for (const anchor of all("nav [data-page]")) anchor.ariaCurrent = anchor.dataset.page === path ? "page" : null;
}

/** @param {Answer} answer */
function noteReply({ path, link, title, has_scenario: hasScenario, edits, faults, timeline, scroll_to: target }) {
  const lastEdit = edits.at(-1);
  if (!shown) {
    isDamaged = faults.length > 0;
    scrollBack(target);
  } else if (lastEdit) {
    unwritten = { ...lastEdit, isDragged: Boolean(currentDrag() || unwritten?.isDragged) };
  }
  shown = { path, link, hasScenario, plays: Boolean(timeline) };
  if (document.title !== `${title} · lvqdash`) document.title = `${title} · lvqdash`;
  document.getElementById("whole")?.setAttribute("href", addressOf(path, withView(link, { plots: "", sliders: "" })));
  markInTopBar(path);
}

/**
 * @param {HTMLAnchorElement} anchor
 * @param {MouseEvent} event
 */
function followAnchor(anchor, event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const path = dataOf(anchor, "path");
  const page = dataOf(anchor, "page");
  if (path) {
    go(path, resumed(anchor.hash.slice(1)), [], plotIn(anchor));
  } else if (page !== shown?.path) {
    const edits = dataFor(page).map((value) => ({ key: "data", value, action: true }));
    go(page, lastLinkOf(page), edits);
  } else if (!shown.hasScenario) {
    go(page, "");
  }
}

export function startHistory() {
  addEventListener("popstate", () => followAddress());
  on("reply", noteReply);
  // The page that was left must not stay, since its controls would edit the one that is awaited.
  on("compiling", (waits) => {
    document.body.classList.toggle("between-pages", waits && !shown);
    if (waits) markInTopBar(pathInAddress());
  });
  on("settled", () => writeAddress());
  on("release", () => writeAddress());
  on("cursor-rest", () => writeAddress());
  listen("click", "[data-opens]", (button) => openPoint({ plot: button.dataset.opens, series: button.value }));
  listen("click", "a[data-page], a[data-path]", followAnchor);
}
