// The tables that this browser holds: storing them, listing them, and forgetting them in every tab.
// A table is {id, secret, name, time, bytes}, and has its `choices` once the user has checked it.
(() => {
  const MOST_HELD = 5;
  const HELD_MS = 30 * 86400e3;
  const known = new Map(); // by id; a table that the browser would not store is only here, and is marked `unstored`
  const otherTabs = new BroadcastChannel("lvqdash-tables");
  const random = (count) => Array.from(crypto.getRandomValues(new Uint8Array(count)), (byte) => byte.toString(16).padStart(2, "0")).join("");

  const ended = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));
  // Runs `work` on the store in one transaction. Returns null where the browser forbids storage.
  async function inStore(work) {
    try {
      const request = Object.assign(indexedDB.open("lvqdash"), { onupgradeneeded: () => request.result.createObjectStore("tables", { keyPath: "id" }) });
      const base = await ended(request);
      const transaction = base.transaction("tables", "readwrite");
      const committed = new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
      const [result] = await Promise.all([work(transaction.objectStore("tables")), committed]);
      base.close();
      return result;
    } catch {
      return null;
    }
  }

  // The newest comes first. Those that are too old or too many go.
  async function all() {
    const stored = await inStore(async (store) => {
      const tables = (await ended(store.getAll())).sort((one, other) => other.time - one.time);
      const kept = tables.filter(({ time }, index) => index < MOST_HELD && Date.now() - time < HELD_MS);
      for (const table of tables) if (!kept.includes(table)) store.delete(table.id);
      return kept;
    });
    return [...[...known.values()].filter((table) => table.unstored), ...(stored ?? [])];
  }

  function haveSameBytes(one, other) {
    const [first, second] = [new Uint8Array(one.bytes), new Uint8Array(other.bytes)];
    return first.length === second.length && first.every((byte, index) => byte === second[index]);
  }

  async function byId(id) {
    const table = known.get(id) ?? (await inStore((store) => ended(store.get(id))));
    if (!table || Date.now() - table.time >= HELD_MS) return null;
    known.set(id, table);
    return table;
  }

  // A file that is held already stays one table. A corrected one of the same name begins with the choices of the last.
  // The id is all that a link holds. The secret, by which a server knows the table, is in no link.
  async function ofFile(file) {
    const [table, held] = [{ name: file.name.slice(0, 200), time: Date.now(), bytes: await file.arrayBuffer() }, await all()];
    const same = held.find((other) => haveSameBytes(table, other));
    const choices = (same ?? held.find(({ name }) => name === table.name))?.choices;
    return { ...table, choices, id: same?.id ?? random(6), secret: same?.name === table.name ? same.secret : random(16) };
  }

  async function hold(table) {
    const isStored = await inStore((store) => ended(store.put(table)));
    known.set(table.id, isStored ? table : { ...table, unstored: true });
    otherTabs.postMessage({ changed: table.id });
    list();
    return Boolean(isStored);
  }

  // It only changes a table that is still there, so it cannot bring back one that another tab has forgotten.
  function keepChoices(id, choices) {
    const table = known.get(id);
    if (!table || table.choices === choices) return;
    table.choices = choices;
    inStore(async (store) => {
      const stored = await ended(store.get(id));
      if (stored) store.put({ ...stored, choices });
    });
  }

  function drop(ids, name) {
    const gone = [...known.values()].filter((table) => ids.includes(table.id) || table.name === name);
    for (const { id } of gone) known.delete(id);
    list();
    return gone;
  }

  // A copy is a table with the same content, or an earlier version under the same name. Returns all that went.
  async function forget(table) {
    const copies = (await all()).filter((other) => other.name === table.name || haveSameBytes(table, other));
    const ids = [table.id, ...copies.map(({ id }) => id)];
    await inStore((store) => ids.forEach((id) => store.delete(id)));
    drop(ids, table.name);
    otherTabs.postMessage({ forgotten: ids, name: table.name });
    return copies;
  }

  otherTabs.onmessage = ({ data: { changed, forgotten, name } }) => {
    if (changed && !known.get(changed)?.unstored) known.delete(changed);
    if (forgotten) lvq.emit("tables-forgotten", drop(forgotten, name));
  };
  // A page that slept in the browser's history has heard no message.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted || !known.size) return;
    for (const [id, table] of known) if (!table.unstored) known.delete(id);
    lvq.relay.refresh();
  });

  function entry({ id, name, time, bytes }) {
    const button = (words, className) => lvq.made("button", words, { className, value: id, ariaLabel: `${words} ${name}` });
    const size = bytes.byteLength < 1e6 ? `${Math.ceil(bytes.byteLength / 1e3)} kB` : `${(bytes.byteLength / 1e6).toFixed(1)} MB`;
    const item = lvq.made("li", "");
    item.append(lvq.made("span", name), lvq.made("small", `${size} · ${new Date(time).toLocaleDateString()}`), button("Open", "open-held"), button("Forget", "forget-held"));
    return item;
  }

  async function list() {
    const tables = await all();
    for (const place of lvq.all(".held")) {
      place.querySelector("summary").dataset.count = tables.length || "none";
      place.querySelector("ul").replaceChildren(...tables.map(entry));
    }
  }

  lvq.heldTables = { all, byId, ofFile, hold, keepChoices, forget, list };
})();
