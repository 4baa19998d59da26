// A user's own table. This browser holds the file, and sends it along whenever the server that answers lacks it.
(() => {
  const LARGEST_FILE = 20e6;
  const MOST_HELD = 5;
  const HELD_MS = 30 * 86400e3;
  const known = new Map(); // by id; it stands in where a browser forbids storage
  const random = (count) => Array.from(crypto.getRandomValues(new Uint8Array(count)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const dialog = () => document.getElementById("table");
  let opening = null; // the id of a table whose dialog is to open

  const ended = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
  async function stored(action, ...given) {
    try {
      const request = Object.assign(indexedDB.open("lvqdash"), { onupgradeneeded: () => request.result.createObjectStore("tables", { keyPath: "id" }) });
      const base = await ended(request);
      const transaction = base.transaction("tables", "readwrite");
      const result = await ended(transaction.objectStore("tables")[action](...given));
      await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
      base.close();
      return result;
    } catch {
      return null;
    }
  }

  function forget(id) {
    known.delete(id);
    return stored("delete", id);
  }

  // The newest first. Those that are too old or too many go.
  async function held() {
    const tables = ((await stored("getAll")) ?? []).sort((one, other) => other.time - one.time);
    const kept = tables.filter(({ time }, index) => index < MOST_HELD && Date.now() - time < HELD_MS);
    for (const table of tables) if (!kept.includes(table)) await forget(table.id);
    return kept;
  }

  const idIn = (link) => new URLSearchParams(link).get("view.table");
  async function tableFor({ link, edits }) {
    const id = edits.findLast(([key]) => key === "view.table")?.[1] ?? idIn(link);
    if (id && !known.has(id)) known.set(id, (await held()).find((table) => table.id === id));
    return known.get(id);
  }

  const encoded = (bytes) =>
    new Promise((resolve) => {
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.slice(reader.result.indexOf(",") + 1)) });
      reader.readAsDataURL(new Blob([bytes], { type: "application/octet-stream" }));
    });

  const { call } = lvq.relay;
  const carrying = async (request, { secret, name, bytes }) => call({ ...request, table: { secret, name, content: await encoded(bytes) } }, "?table");
  lvq.relay.call = async (request) => {
    const table = await tableFor(request);
    if (!table) return call(request);
    let reply = await call({ ...request, table: { secret: table.secret } });
    if (reply.lacks_table) reply = await carrying(request, table);
    return reply.table_problem ? { failed: `${table.name} cannot be read: ${reply.table_problem}.` } : reply;
  };

  // The id is all that a link holds. The secret, by which a server knows the table, never leaves this browser otherwise.
  lvq.openTable = async (file) => {
    if (file.size > LARGEST_FILE) throw new Error("it is larger than 20 MB, which is the limit of a page; lvqdash run --data takes more");
    const table = { id: random(6), secret: random(16), name: file.name.slice(0, 200), time: Date.now(), bytes: await file.arrayBuffer() };
    lvq.emit("notice", `Reading ${file.name}…`);
    // The gallery with nothing in view costs nothing.
    const reply = await carrying({ path: "/gallery" }, table).catch(() => ({ failed: "the server cannot be reached" }));
    if (reply.table_problem ?? reply.failed) throw new Error(reply.table_problem ?? reply.failed);
    lvq.emit("notice", "");
    known.set(table.id, table);
    const isStored = await stored("put", table);
    opening = { id: table.id, isStored };
    if (lvq.here().path === "/") lvq.relay.edit("view.table", table.id, true);
    else lvq.go("/", lvq.visits.linkOf("/"), [{ key: "view.table", value: table.id, action: true }]);
    held();
  };

  lvq.on("start", () => document.documentElement.matches(".saved") || held());
  lvq.on("request", ({ request }) => (request.plots.preview = Boolean(opening || dialog()?.open)));
  lvq.on("table", () => lvq.relay.refresh());
  lvq.on("reply", ({ link, values }) => {
    if (!("view.dataset.whiten" in values)) dialog()?.close();
    if (!opening || idIn(link) !== opening.id) return;
    if (!opening.isStored) queueMicrotask(() => lvq.emit("notice", "This browser does not let the page store the table, so a reload will lose it."));
    opening = null;
    if (!dialog()?.open) dialog()?.showModal();
  });

  lvq.listen("change", "#select-view\\.source", async ({ value }) => {
    const [newest] = value === "own" && !idIn(lvq.here().link) ? await held() : [];
    if (newest) lvq.relay.edit("view.table", newest.id, true);
  });
  lvq.listen("click", "[data-picks]", () => document.getElementById("open-file").click());
  lvq.listen("click", "#forget-table", async () => {
    const table = known.get(idIn(lvq.here().link));
    await call({ path: "/gallery", table: { secret: table.secret, forget: true } }).catch(() => null);
    await forget(table.id);
    lvq.relay.edit("view.table", null, true);
  });
})();
