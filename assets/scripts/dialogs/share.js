// The dialog Share: a link that may set a task, its QR code, and an iframe of chosen plots and controls.
import { isChiefControl, keyOf, nameOf, offer, tickedIn } from "../controls/choosing.js";
import { all, dataOf, inputById, listen, one } from "../core/dom.js";
import { withView } from "../core/links.js";
import { relay } from "../core/relay.js";
import { showing, writeQuery } from "../navigation/query.js";
import { ask } from "../page/asking.js";
import { labelOf } from "../plots/plot.js";
import { mainPlots } from "../stage/cast.js";
import { stageFor } from "../stage/stage.js";
import { assignmentIn, showAssignment, startAssignment } from "./assignment.js";
import { attempt, stateShown, whenOpened } from "./dialogs.js";
import { iframeOf } from "./iframe.js";

const TYPING_MS = 250;

let timer = 0;

/** @param {string} name */
function part(name) {
  return inputById(`share-${name}`);
}

/** @param {string} address */
async function showCode(address) {
  part("code").hidden = true;
  const { image } = await ask({ kind: "qr", text: address });
  one("img", part("code")).setAttribute("src", image);
  part("code").hidden = address !== part("link").value;
}

/**
 * Show the link and the iframe for what the form says.
 * @param {number} delay The time to wait before a QR code is asked for.
 */
function update(delay) {
  const { path, link, hasScenario } = stateShown();
  const assignment = assignmentIn("share");
  // A step is shared without the prediction that would show its answer.
  const shared = withView(link, hasScenario ? assignment : { guess: "", typed: "" });

  const [plots, sliders] = [tickedIn(part("plots")), tickedIn(part("sliders"))];
  const hasBanner = Boolean(assignment.title || assignment.question || assignment.hide);
  const source = relay.address(path, withView(shared, { plots, sliders }));
  const iframe = iframeOf(source, assignment.title || "lvqdash", { plots, sliders, hasBanner });
  part("frame").value = plots.length ? iframe : "Choose at least one plot.";

  const stage = part("stage").checked ? (showing().stage ?? stageFor()) : null;
  const address = relay.address(path, shared, writeQuery({ projector: part("projector").checked, stage }));
  if (delay && address === part("link").value) return;
  part("link").value = address;
  clearTimeout(timer);
  timer = setTimeout(() => attempt("share", () => showCode(address)), delay);
}

function offerExcerpt() {
  const main = mainPlots();
  const cards = all("[data-plot]").map((card) => {
    const name = dataOf(card, "plot");
    return { value: name, words: labelOf(card), checked: main.includes(name) };
  });
  offer(part("plots"), cards);

  const controls = all("#page :is(:is(.control, [data-control][data-name]):not([hidden]), .player)")
    .filter((control) => keyOf(control) !== "preset")
    .map((control) => ({ value: keyOf(control), words: nameOf(control), checked: isChiefControl(control) }));
  offer(part("sliders"), controls);
}

function prepare() {
  const { link, hasScenario } = stateShown();
  showAssignment("share", link);
  part("local").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  part("code").classList.remove("large");
  part("stage").checked = showing().stage !== null;
  part("stage").disabled = !showing().stage && !mainPlots().length;
  for (const section of all("#share .needs-scenario")) section.hidden = !hasScenario;
  offerExcerpt();
  update(0);
}

export function startShare() {
  startAssignment("share");
  whenOpened("share", prepare);
  listen("input", "#share input", () => update(TYPING_MS));
  listen("click", "#share-code", (code) => code.classList.toggle("large"));
}
