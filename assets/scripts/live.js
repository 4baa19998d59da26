// The dashboard begins here. `web/server/scripts.py` serves this module and all that it imports.
import { startApp } from "./app.js";
import { startDialogs } from "./dialogs/dialogs.js";
import { startExport } from "./dialogs/export.js";
import { startSaving } from "./dialogs/saving.js";
import { startShare } from "./dialogs/share.js";
import { startIntroduction } from "./page/introduction.js";
import { applyLook } from "./page/look.js";
import { startTables } from "./tables/opening.js";
import { joinDash } from "./transport/dash.js";
import { callWithTable } from "./transport/own-table.js";
import { serverTransport } from "./transport/server.js";

// The page has its colours while Dash builds the shell.
applyLook();
joinDash(() => {
  const further = [startIntroduction, startDialogs, startShare, startExport, startSaving, startTables];
  startApp(serverTransport(callWithTable), further);
});
