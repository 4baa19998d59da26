// A saved file begins here. `web/offline/document.py` writes this module into it, and all that it imports.
import { startApp } from "./app.js";
import { byId, make, one } from "./core/dom.js";
import { applyLook } from "./page/look.js";
import { savedTransport } from "./transport/saved.js";
import { blocksOfDocument, textOf } from "./transport/saved-blocks.js";
import { SavedStates } from "./transport/saved-states.js";

/** @param {HTMLElement} listing The file's list of contents. */
async function open(listing) {
  const contents = JSON.parse(listing.textContent);
  const blocks = blocksOfDocument();
  document.head.append(make("script", {}, await textOf(one("[data-library]"))));
  one("header h1").after(make("p", {}, `Saved from version ${contents.version}`));
  if (!location.hash) history.replaceState(null, "", `#${blocks[0].link}`);
  startApp(savedTransport(new SavedStates(contents, blocks)));
}

applyLook();
// The list of contents is the last thing in the file.
const listing = document.getElementById("contents");
if (listing) open(listing);
else byId("page").append("This file is cut short. Download or save it again.");
