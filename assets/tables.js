// Opening a table of the user's own, and forgetting it.
(() => {
  const LARGEST_FILE = 20e6;
  const RETRY_MS = 1500;
  const dialog = () => document.getElementById("table");
  const idIn = (link) => new URLSearchParams(link).get("view.table");
  let reading = null; // the table that the server is being asked to read
  let opening = null; // the table whose preview is to open, and a notice to go with it

  // Shows the preview, with the choices that were made before. Those of a link that waits for its file come first.
  async function show({ id, choices }, notice = "") {
    const link = lvq.here().path === "/" ? lvq.here().link : lvq.visits.linkOf("/");
    const view = new URLSearchParams(link);
    const waitsForFile = view.has("view.dataset.label") && !(idIn(link) && (await lvq.heldTables.byId(idIn(link))));
    const edits = { "view.table": id, ...(choices && !waitsForFile ? { "view.choices": choices } : {}) };
    opening = { id, notice };
    if (lvq.here().path === "/") lvq.relay.together(edits);
    else lvq.go("/", link, Object.entries(edits).map(([key, value]) => ({ key, value, action: true })));
  }

  lvq.isOpeningTable = () => Boolean(reading);
  lvq.openTable = async (file) => {
    if (file.size > LARGEST_FILE) throw new Error("it is larger than 20 MB, which is the limit of a page; lvqdash run --data takes more");
    const table = (reading = await lvq.heldTables.ofFile(file));
    const check = () => lvq.checkTable(table).catch(() => ({ failed: "the server cannot be reached" }));
    let reply = await check();
    while (reply.must_wait && reading === table) {
      await new Promise((resume) => setTimeout(resume, RETRY_MS * (0.5 + Math.random())));
      reply = await check();
    }
    // A file that was opened meanwhile takes its place.
    if (reading !== table) return;
    reading = null;
    if (reply.table_problem ?? reply.failed) throw new Error(reply.table_problem ?? reply.failed);
    const isStored = await lvq.heldTables.hold(table);
    await show(table, isStored ? "" : "This browser does not let the page store the table, so a reload will lose it.");
  };

  // The page leaves a table that is gone, and says what became of it.
  function leave(gone, words) {
    if (lvq.here()?.path === "/" && gone.some(({ id }) => id === idIn(lvq.here().link))) lvq.relay.edit("view.table", null, true);
    const say = () => (lvq.relay.editing() ? setTimeout(say, 50) : lvq.emit("note", words));
    say();
  }

  async function forget(id) {
    const table = await lvq.heldTables.byId(id);
    if (!table) return lvq.heldTables.list();
    const copies = await lvq.heldTables.forget(table);
    copies.forEach(lvq.forgetOnServer);
    lvq.all("dialog[open]").forEach((open) => open.close());
    const what = copies.length > 1 ? `all ${copies.length} copies have` : "it has";
    leave(copies, `${table.name} is forgotten: ${what} gone from this browser and all its tabs. What the server still has in memory goes within 10 minutes.`);
  }

  lvq.on("tables-forgotten", (gone) => gone.length && leave(gone, `${gone[0].name} was forgotten in another tab, and has gone from this one too.`));
  lvq.on("start", () => document.documentElement.matches(".saved") || lvq.heldTables.all());
  lvq.on("request", ({ request }) => (request.plots.preview = Boolean(opening || dialog()?.open)));
  lvq.on("export", lvq.heldTables.list);
  lvq.on("table", () => {
    lvq.heldTables.list();
    lvq.relay.refresh();
  });
  lvq.on("reply", ({ link, values }) => {
    if (!("view.dataset.whiten" in values)) dialog()?.close();
    if ("table.choices" in values) lvq.heldTables.keepChoices(idIn(link), values["table.choices"]);
    if (!opening || idIn(link) !== opening.id || lvq.relay.unsettled("view.table")) return;
    const { notice } = opening;
    if (notice) queueMicrotask(() => lvq.emit("notice", notice));
    opening = null;
    if (!dialog()?.open) dialog()?.showModal();
    lvq.heldTables.list();
  });

  lvq.listen("change", "#select-view\\.source", async ({ value }) => {
    const [newest] = value === "own" && !idIn(lvq.here().link) ? await lvq.heldTables.all() : [];
    if (newest) show(newest);
  });
  lvq.listen("click", "[data-picks]", () => document.getElementById("open-file").click());
  lvq.listen("click", "#forget-table", () => forget(idIn(lvq.here().link)));
  lvq.listen("click", ".forget-held", ({ value }) => forget(value));
  lvq.listen("click", ".open-held", async ({ value }) => {
    const table = (await lvq.heldTables.all()).find(({ id }) => id === value);
    document.getElementById("export").close();
    if (table) show(table);
  });
})();
