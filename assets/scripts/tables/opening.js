// Opening a table of the user's own, with its preview, and forgetting it.
/** @import { Answer } from "../core/types.js" */
/** @import { Table } from "./held.js" */
import { byId, listen } from "../core/dom.js";
import { on } from "../core/events.js";
import { viewValue } from "../core/links.js";
import { pause } from "../core/pause.js";
import { actions, relay } from "../core/relay.js";
import { closeDialogs, dialogById, whenOpened } from "../dialogs/dialogs.js";
import { go, here } from "../navigation/history.js";
import { lastLinkOf } from "../navigation/visits.js";
import { sayNote, sayProblem } from "../page/notices.js";
import { checkTable, forgetOnServer, isOnOwnTable } from "../transport/own-table.js";
import { followOtherTabs, forgetTable, heldTable, heldTables, hold, keepChoices, tableOf } from "./held.js";
import { listTables } from "./list.js";

const PLAYGROUND = "/playground";
const LARGEST_FILE = 20e6;
const TOO_LARGE = "it is larger than 20 MB, which is the limit of a page; lvqdash run --data takes more";
const NOT_STORED = "This browser does not let the page store the table, so a reload will lose it.";

/** @type {{id: string, warning: string} | null} The table whose preview is about to open. */
let opening = null;

/** Return whether the next request needs the plot of the preview. */
export function isPreviewWanted() {
  return Boolean(opening || dialogById("table")?.open);
}

/** Return the link of the playground if that is shown, and else null. */
function linkShown() {
  const state = here();
  return state?.path === PLAYGROUND ? state.link : null;
}

/** Return the id of the table that the playground has, if that page is shown. */
function idShown() {
  return viewValue(linkShown() ?? "", "table");
}

/**
 * Show a table's preview, with the choices that were made before. Those of a link that waits for its file come first.
 * @param {Table} table
 * @param {string} [warning]
 */
async function preview({ id, choices }, warning = "") {
  const link = linkShown() ?? lastLinkOf(PLAYGROUND);
  const waitsForFile =
    isOnOwnTable(link) &&
    new URLSearchParams(link).has("dataset.label") &&
    !(await heldTable(viewValue(link, "table")));
  /** @type {Record<string, string>} */
  const edits = { "view.table": id };
  if (choices && !waitsForFile) edits["view.choices"] = choices;
  opening = { id, warning };
  if (linkShown() !== null) relay.act(edits);
  else go(PLAYGROUND, link, actions(edits));
}

/**
 * Have the server read a file, and then hold it and show its preview. It throws with the reason if that fails.
 * @param {File} file
 */
export async function openTable(file) {
  if (file.size > LARGEST_FILE) throw new Error(TOO_LARGE);
  const table = await tableOf(file);
  const outcome = await checkTable(table);
  if (!outcome) return;
  const problem = outcome.table_problem ?? outcome.failed;
  if (problem) throw new Error(problem);
  const isStored = await hold(table);
  await preview(table, isStored ? "" : NOT_STORED);
}

/**
 * Take the page off a table that is gone, and then say what became of it.
 * @param {Table[]} gone
 * @param {string} words
 */
async function leave(gone, words) {
  if (gone.some(({ id }) => id === idShown())) relay.act({ "view.table": null });
  while (relay.isEditing()) await pause(50);
  sayNote(words);
}

/** @param {string | null} id */
async function forget(id) {
  const table = await heldTable(id);
  const copies = table ? await forgetTable(table) : [];
  listTables();
  if (!table) return;
  for (const copy of copies) forgetOnServer(copy);
  closeDialogs();
  const what = copies.length > 1 ? `all ${copies.length} copies have` : "it has";
  const rest = "What the server still has in memory goes within 10 minutes.";
  leave(copies, `${table.name} is forgotten: ${what} gone from this browser and all its tabs. ${rest}`);
}

/** @param {Answer} answer */
function followReply({ link, values }) {
  const dialog = dialogById("table");
  const id = viewValue(link, "table");
  if (!("dataset.whiten" in values)) dialog?.close();
  if (id && "table.choices" in values) keepChoices(id, values["table.choices"]);
  if (!opening || id !== opening.id || relay.isUnsettled("view.table")) return;
  if (opening.warning) sayProblem(opening.warning);
  opening = null;
  if (!dialog?.open) dialog?.showModal();
  listTables();
}

/** Start after the notices, which would else take back the warning about a table that is not stored. */
export function startTables() {
  // This deletes the tables whose time has run out.
  heldTables();
  followOtherTabs({
    forgotten(gone) {
      listTables();
      if (gone.length) leave(gone, `${gone[0].name} was forgotten in another tab, and has gone from this one too.`);
    },
    awoken: () => relay.refresh(),
  });
  on("reply", followReply);
  whenOpened("export", listTables);
  whenOpened("table", () => {
    listTables();
    relay.refresh();
  });
  listen("change", "select[data-key='source']", async ({ value }) => {
    if (value !== "own" || idShown()) return;
    const [newest] = await heldTables();
    if (newest) preview(newest);
  });
  listen("click", "[data-picks]", () => byId("open-file").click());
  listen("click", "#forget-table", () => forget(idShown()));
  listen("click", ".forget-held", ({ value }) => forget(value));
  listen("click", ".open-held", async ({ value }) => {
    const table = (await heldTables()).find(({ id }) => id === value);
    dialogById("export")?.close();
    if (table) preview(table);
  });
}
