// Keeps one request in flight. Edits wait here while the server is busy or unreachable, and none is lost.
// It calls the Dash callback itself. Dash's scheduler drops every answer that a newer value supersedes, so plots would
// freeze during a drag, and its passes through React take half as long as drawing the plots.
(() => {
  const RETRY_MS = 1500;
  const COMPILING_MS = 400;
  const PATIENCE_MS = 60000;
  const MOST_EDITS = 30;
  const PASSING = [408, 429, 502, 503, 504]; // what a proxy says while the server is away or busy
  let place = null; // {path, link}: the state that the next request starts from
  let waiting = []; // edits not yet sent
  let held = []; // refused or unheard edits, sent again with each later one, which may make them valid
  let sent = null;
  let wanted = false;

  const shapeOf = (name) => document.getElementById(name)?.firstElementChild?.dataset.shape;
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
  const without = (edits, key) => edits.filter((edit) => edit.key !== key);

  async function call(request) {
    const body = JSON.stringify({
      output: "reply.data",
      outputs: { id: "reply", property: "data" },
      inputs: [{ id: "request", property: "data", value: request }],
      changedPropIds: ["request.data"],
    });
    const headers = { "Content-Type": "application/json" };
    const options = { method: "POST", headers, body, redirect: "manual", signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(lvq.address("/_dash-update-component", "", false), options);
    return failure(response.status, response.headers.get("Content-Type")) ?? (await response.json()).response.reply.data;
  }

  // Returns what stands in place of a reply that did not come, or null if it came. Throws if asking again may help.
  function failure(status, type) {
    if (PASSING.includes(status)) throw new Error("not reached");
    if (status === 200 && type?.includes("json")) return null;
    if (status === 413) return { failed: "This is more than the server takes in one request. Ask for less, or go back." };
    return { failed: refusal(status), unheard: true };
  }

  // A proxy whose login has run out refuses, leads to its form (which has the status 0 here), or shows that in place of a reply.
  function refusal(status) {
    if (status < 400 || [401, 403, 407].includes(status)) return "The server asks you to log in again. Reload this page; its address holds your settings.";
    return `The server answered with error ${status}, so the plots are out of date. Change a setting to try again, or reload this page.`;
  }

  // React takes a moment to put new slots into the document.
  async function build({ slots = {}, shapes = {} }) {
    for (const [name, children] of Object.entries(slots)) lvq.relay.fill(name, children);
    for (let tries = 0; tries < 200 && Object.entries(shapes).some(([name, mark]) => shapeOf(name) !== mark); tries++) await pause(8);
  }

  async function send() {
    if (sent || !wanted || !place) return;
    const fresh = waiting.splice(0, MOST_EDITS);
    const edits = [...held.slice(-MOST_EDITS), ...fresh];
    const shapes = Object.fromEntries(lvq.all("[data-shape]").map((slot) => [slot.parentElement.id, slot.dataset.shape]));
    const request = { ...place, shapes, edits: edits.map(({ key, value }) => [key, value]) };
    [sent, wanted] = [{ place, edits, fresh, request }, waiting.length > 0];
    lvq.emit("request", { request, edited: fresh.length > 0 });
    const reply = await lvq.relay.call(request).catch(() => null);
    lvq.emit("compiling", Boolean(reply?.compiling));
    if (reply?.compiling) return retry(true, COMPILING_MS);
    if (!reply || reply.must_wait) return retry(Boolean(reply), RETRY_MS);
    if (sent.place === place) await build(reply);
    accept(reply);
  }

  async function retry(reached, ms) {
    lvq.emit("connection", reached);
    await pause(ms);
    if (sent.place === place) waiting = [...sent.fresh, ...waiting];
    [sent, wanted] = [null, true];
    send();
  }

  function accept(reply) {
    const { edits, request, place: asked } = sent;
    sent = null;
    lvq.emit("connection", true);
    if (asked === place && reply.unheard) held = edits.filter(({ key, action }) => !action && !waiting.some((edit) => edit.action || edit.key === key));
    if (asked === place && reply.failed) lvq.emit("failure", reply.failed);
    else if (asked === place) {
      place = { path: place.path, link: reply.link };
      const refused = edits.filter(({ key }) => key in reply.refused);
      held = refused.filter(({ key, action }) => !action && key in reply.values && !waiting.some((edit) => edit.action || edit.key === key));
      lvq.emit("reply", { ...reply, request, path: place.path, edits: edits.filter((edit) => !refused.includes(edit)) });
    }
    send();
    lvq.emit("settled");
  }

  lvq.relay = {
    // A saved file has its own way to a reply, and to put a slot into the document.
    call,
    failure,
    fill: (name, children) => dash_clientside.set_props(name, { children }),
    // An action, such as a button's, happens each time; of a control's values only the last matters.
    edit(key, value, action = false) {
      held = action ? [] : without(held, key);
      if (!action && waiting.at(-1)?.key === key) waiting.pop();
      waiting.push({ key, value, action });
      this.refresh();
    },
    together(values) {
      held = [];
      waiting.push(...Object.entries(values).map(([key, value]) => ({ key, value, action: true })));
      this.refresh();
    },
    open(path, link, edits = []) {
      [place, waiting, held] = [{ path, link }, edits, []];
      this.refresh();
    },
    refresh() {
      wanted = true;
      send();
    },
    dropRefused() {
      held = [];
      this.refresh();
    },
    unsettled: (key) => [...waiting, ...held].some((edit) => edit.key === key),
    idle: () => !sent && !wanted,
    editing: () => waiting.length > 0 || Boolean(sent?.fresh.length),
  };

  // Dash calls this once, when it has built the shell.
  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, { lvq: { start: () => void setTimeout(() => lvq.emit("start")) } });
})();
