// Names the user's table in each request that needs it, and sends the file along whenever the server that answers lacks it.
(() => {
  const STALLED_MS = 60000;
  const READING_MS = 180000;
  const SLOW_MS = 3000;
  const MOST_FAILURES = 5;
  const { call, failure } = lvq.relay;
  let failures = 0; // uploads in a row that broke off although the server had said that it had room
  let isNoted = false;

  function note(words) {
    isNoted = Boolean(words);
    lvq.emit("waiting", words);
  }

  // An upload may take as long as it needs, provided that it moves. Unlike fetch, XMLHttpRequest tells whether it does.
  function upload(request, { name, bytes }) {
    const exchange = new XMLHttpRequest();
    let [patience, slow] = [];
    const allow = (ms) => {
      clearTimeout(patience);
      patience = setTimeout(() => exchange.abort(), ms);
    };
    exchange.upload.onprogress = ({ loaded, total }) => {
      allow(STALLED_MS);
      if (loaded < total) note(`Sending ${name}: ${Math.floor((100 * loaded) / total)} %`);
    };
    exchange.upload.onload = () => {
      allow(READING_MS);
      if (isNoted) note(`Reading ${name}…`);
      slow = setTimeout(() => note(`Reading ${name}… The server reads one table at a time, so this may take a while.`), SLOW_MS);
    };
    allow(STALLED_MS);
    exchange.open("POST", lvq.address("/_table", "", false));
    exchange.send(new Blob([JSON.stringify(request), "\n", bytes], { type: "application/octet-stream" }));
    return new Promise((onloadend) => Object.assign(exchange, { onloadend })).then(() => {
      [patience, slow].forEach(clearTimeout);
      if (!exchange.status) throw new Error("not reached");
      return failure(exchange.status, exchange.getResponseHeader("Content-Type")) ?? JSON.parse(exchange.responseText);
    });
  }

  // A server whose room was taken meanwhile hangs up without reading the file, which looks like a broken connection.
  async function uploadOrWait(request, table) {
    try {
      return await upload(request, table);
    } catch (error) {
      if (++failures < MOST_FAILURES) return { must_wait: true };
      failures = 0;
      throw error;
    }
  }

  // One attempt. If the reply is `must_wait`, the user has been told so, and the caller asks again.
  lvq.callWithTable = async (plain, table) => {
    const request = { ...plain, table: { secret: table.secret, name: table.name, size: table.bytes.byteLength } };
    let reply;
    try {
      reply = await call(request);
      if (!reply.lacks_table) failures = 0;
      // It may have been forgotten while the server was asked.
      else reply = table.isNew || (await lvq.heldTables.byId(table.id)) ? await uploadOrWait(request, table) : await call(plain);
      return reply;
    } finally {
      note(reply?.must_wait ? `The server is busy with other people's tables. ${table.name} is waiting for its turn…` : "");
    }
  };

  // A link keeps its table's id while other data are shown, and the table is not needed then.
  function idNeededBy({ link, edits }) {
    const view = new URLSearchParams(link);
    const opened = edits.findLast(([key]) => key === "view.table");
    const mayShowIt = view.get("view.source") === "own" || edits.some(([key]) => ["view.source", "reset", "preset"].includes(key));
    return opened ? opened[1] : mayShowIt && view.get("view.table");
  }

  lvq.relay.call = async (request) => {
    const id = idNeededBy(request);
    const table = id && (await lvq.heldTables.byId(id));
    if (!table && isNoted && !lvq.isOpeningTable()) note("");
    const reply = await (table ? lvq.callWithTable(request, table) : call(request));
    return reply.table_problem ? { failed: `${table.name} cannot be read: ${reply.table_problem}.` } : reply;
  };

  // The gallery with nothing in view costs nothing.
  lvq.checkTable = (table) => {
    if (!isNoted) note(`Reading ${table.name}…`);
    return lvq.callWithTable({ path: "/gallery" }, { ...table, isNew: true });
  };
  lvq.forgetOnServer = ({ secret }) => call({ path: "/gallery", table: { secret, forget: true } }).catch(() => null);
})();
