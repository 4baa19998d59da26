// What the dialogs share: opening and closing, showing a problem, and copying.
import { all, around, byId, dataOf, inputById, listen } from "../core/dom.js";
import { emit, on } from "../core/events.js";
import { pause } from "../core/pause.js";
import { messageOf } from "../core/text.js";
import { here } from "../navigation/history.js";
import { openQuestion } from "../page/asking.js";

/** @param {string} id */
export function dialogById(id) {
  return /** @type {HTMLDialogElement | null} */ (document.getElementById(id));
}

export function closeDialogs() {
  for (const dialog of /** @type {HTMLDialogElement[]} */ (all("dialog[open]"))) dialog.close();
}

/** Return the state that is shown. No dialog opens before there is one. */
export function stateShown() {
  return /** @type {NonNullable<ReturnType<typeof here>>} */ (here());
}

/**
 * Have a function called each time that a dialog opens.
 * @param {string} id
 * @param {() => void} prepare
 */
export function whenOpened(id, prepare) {
  on("dialog", (opened) => {
    if (opened === id) prepare();
  });
}

/**
 * Run a dialog's task, and show in the dialog what goes wrong.
 * @param {string} id
 * @param {() => Promise<void>} task
 */
export async function attempt(id, task) {
  byId(`${id}-problem`).textContent = "";
  byId(id).classList.add("busy");
  try {
    await task();
  } catch (error) {
    const message = messageOf(error).replace(/\.+$/, "");
    byId(`${id}-problem`).textContent = `${message[0].toUpperCase()}${message.slice(1)}.`;
    byId(`${id}-problem`).scrollIntoView({ block: "nearest" });
  }
  byId(id).classList.toggle("busy", openQuestion() !== undefined);
}

/** @param {HTMLElement} button */
async function copy(button) {
  const box = inputById(dataOf(button, "copy"));
  box.select();
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(box.value);
  } catch {
    // A page that is served over plain HTTP has no clipboard.
    isCopied = document.execCommand("copy");
  }
  button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
  await pause(1500);
  button.textContent = "Copy";
}

export function startDialogs() {
  on("navigate", closeDialogs);
  listen("click", "[data-dialog]", (button) => {
    if (!here()) return;
    dialogById(dataOf(button, "dialog"))?.showModal();
    emit("dialog", dataOf(button, "dialog"));
  });
  listen("click", "dialog :is(.close, .done)", (button) => {
    /** @type {HTMLDialogElement} */ (around(button, "dialog")).close();
  });
  listen("click", "[data-copy]", copy);
}
