// Export as one HTML file that needs no server. The server makes it in parts, which are joined here.
/** @import { Fields } from "../core/types.js" */
import { all, byId, dataOf, inputById, listen } from "../core/dom.js";
import { download } from "../core/download.js";
import { viewValue, withView } from "../core/links.js";
import { pause } from "../core/pause.js";
import { addressOf } from "../navigation/history.js";
import { ask } from "../page/asking.js";
import { assignmentIn, showAssignment, startAssignment } from "./assignment.js";
import { attempt, stateShown, whenOpened } from "./dialogs.js";

/** The slider that works by default is the first of these that the page has. */
const USUAL_SLIDERS = ["alphas", "eta", "view.set.alpha"];

/** @type {Fields | null} The question of the saving that is under way. */
let current = null;

/** @param {string} name */
function part(name) {
  return inputById(`saving-${name}`);
}

/** @param {Fields | null} asked */
function setCurrent(asked) {
  current = asked;
  part("start").disabled = asked !== null;
  part("progress").hidden = asked === null;
  part("bar").value = "0";
  if (asked) part("warning").textContent = "";
}

async function save() {
  const { path, link } = stateShown();
  const lesson = viewValue(link, "lesson");
  const asked = {
    kind: "file",
    text: `${path}#${lesson ? link : withView(link, assignmentIn("saving"))}`,
    sliders: lesson ? [] : [part("first").value, part("second").value].filter(Boolean),
  };
  setCurrent(asked);
  try {
    const texts = [];
    let progress = {};
    while (progress) {
      const answer = await ask({ ...asked, progress });
      if (current !== asked) return;
      texts.push(answer.text);
      progress = answer.progress;
      part("bar").value = answer.share;
      if (answer.notes?.length) {
        part("warning").textContent = ["The file is saved, but not all of it works there.", ...answer.notes].join("\n");
      }
      if (answer.busy) await pause(500);
    }
    download(new Blob(texts), `${lesson ?? "page"}.html`);
  } finally {
    if (current === asked) setCurrent(null);
  }
}

/** Offer the sliders that have a number for their value, and keep what was chosen before. */
function offerSliders() {
  const shown = all("#page .slider:not([hidden]) [type=range]");
  const sliders = shown.filter((slider) => /^[-\d∞]/.test(slider.ariaValueText ?? ""));
  const keys = sliders.map((slider) => dataOf(slider, "key"));
  const options = () => sliders.map((slider, index) => new Option(slider.ariaLabel ?? "", keys[index]));
  const first = [part("first").value, ...USUAL_SLIDERS, keys[0]].find((key) => keys.includes(key));
  const second = part("second").value;
  part("first").replaceChildren(...options());
  part("second").replaceChildren(new Option("none", ""), ...options());
  part("first").value = first ?? "";
  part("second").value = keys.includes(second) ? second : "";
}

function prepare() {
  const { link, hasScenario } = stateShown();
  const lesson = viewValue(link, "lesson");
  part("section").hidden = !hasScenario && !lesson;
  part("of-page").hidden = !hasScenario;
  part("of-lesson").hidden = hasScenario;
  part("warning").textContent = "";
  showAssignment("saving", link);
  offerSliders();
  for (const anchor of all("[data-sheet]")) {
    anchor.setAttribute("href", addressOf("/lessons", withView("v=1", { lesson, reading: anchor.dataset.sheet })));
  }
}

export function startSaving() {
  startAssignment("saving");
  whenOpened("export", prepare);
  listen("click", "#saving-start", () => attempt("export", save));
  listen("click", "#saving-cancel", () => setCurrent(null));
  byId("export").addEventListener("close", () => setCurrent(null));
}
