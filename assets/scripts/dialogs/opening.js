// Opening a file that the user picks or drops: a scenario, an export, a student's answers or a table.
import { isSavedFile, listenForFile } from "../core/dom.js";
import { messageOf } from "../core/text.js";
import { openAnswers } from "../lessons/loading.js";
import { go } from "../navigation/history.js";
import { ask } from "../page/asking.js";
import { sayProblem } from "../page/notices.js";
import { openTable } from "../tables/opening.js";
import { closeDialogs } from "./dialogs.js";

/** The server gets no more than this of a file, which is enough to tell a table from a scenario that is too large. */
const MOST_BYTES = 1_000_001;

/** @param {File} file */
async function beginningInBase64(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {File} file */
async function open(file) {
  closeDialogs();
  try {
    if (!isSavedFile() && (await openAnswers(file))) return;
    const opened = await ask({ kind: "open", text: await beginningInBase64(file), name: file.name.slice(-200) });
    if (opened.is_table) {
      await openTable(file);
      return;
    }
    go(opened.path, opened.link);
    if (opened.notes.length) sayProblem(`${file.name}: ${opened.notes.join("; ")}.`);
  } catch (error) {
    sayProblem(`${file.name} was not opened: ${messageOf(error).replace(/\.$/, "")}.`);
  }
}

/** @param {DragEvent} event */
function followFile(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") open(event.dataTransfer.files[0]);
}

export function startOpening() {
  listenForFile("#open-file", open);
  addEventListener("dragover", followFile);
  addEventListener("dragleave", followFile);
  addEventListener("drop", followFile);
}
