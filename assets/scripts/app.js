// The parts that the dashboard and a saved file share, and the order in which they hear of a reply.
/** @import { Transport, Wishes } from "./core/types.js" */
import { startControls } from "./controls/controls.js";
import { all, around, dataOf } from "./core/dom.js";
import { startDrags } from "./core/drag.js";
import { relay } from "./core/relay.js";
import { startOpening } from "./dialogs/opening.js";
import { startExplanations } from "./explanations/gestures.js";
import { startTerms } from "./explanations/terms.js";
import { startAnswers } from "./lessons/answers.js";
import { startLoading } from "./lessons/loading.js";
import { startQuestions } from "./lessons/question.js";
import { followAddress, plotIn, startHistory } from "./navigation/history.js";
import { startCaptions } from "./overlays/caption.js";
import { startCursor } from "./overlays/cursor.js";
import { startPainting } from "./overlays/easel.js";
import { startGrips } from "./overlays/grips.js";
import { startHandles } from "./overlays/handles.js";
import { openQuestion, startAsking } from "./page/asking.js";
import { startFocus } from "./page/focus.js";
import { startSteadyLead } from "./page/lead.js";
import { look, startLook } from "./page/look.js";
import { startNotices } from "./page/notices.js";
import { startWork, takeWork } from "./page/work.js";
import { startPlayer } from "./player/player.js";
import { startCards, wantedFigures } from "./plots/cards.js";
import { startDrawing } from "./plots/drawing.js";
import { startSeeking } from "./plots/in-view.js";
import { startPictures } from "./printing/pictures.js";
import { startPrinting } from "./printing/print.js";
import { startStage } from "./stage/stage.js";
import { isPreviewWanted } from "./tables/opening.js";

/**
 * Return all that a request says besides its link and its edits.
 * @param {boolean} edited
 * @returns {Wishes}
 */
function wishes(edited) {
  const slots = all("[data-shape]").map((content) => [around(content, "[id]").id, dataOf(content, "shape")]);
  return {
    shapes: Object.fromEntries(slots),
    plots: { ...wantedFigures(), preview: isPreviewWanted() },
    ...look(),
    ...takeWork(edited),
    dialog: openQuestion(),
  };
}

/**
 * Start the page once its shell is in the document, and ask for the state that the address names.
 * @param {Transport} transport
 * @param {(() => void)[]} [further] The parts that only this kind of page has.
 */
export function startApp(transport, further = []) {
  relay.connect(transport, wishes);
  const parts = [
    // The controls and the words come first.
    [startLook, startDrags, startAsking, startControls, startNotices, startWork, startSteadyLead, startAnswers],
    // The stage decides which plots have room, and the player at which moment they are drawn.
    [startStage, startHistory, startPlayer, startCards, startDrawing, startSeeking],
    // These lie over what has been drawn.
    [startCursor, startCaptions, startGrips, startPainting, startHandles, startTerms, startExplanations, startFocus],
    [startQuestions, startLoading, startOpening, startPictures, startPrinting],
    further,
  ];
  for (const start of parts.flat()) start();
  followAddress([], plotIn(location));
}
