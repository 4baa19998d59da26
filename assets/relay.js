// Keeps one request in flight. Dash alone drops every answer that a newer value supersedes, so plots would freeze
// during a drag. Edits wait here while the server is busy or unreachable, and none is lost.
(() => {
  const RETRY_MS = 1500;
  const PATIENCE_MS = 30000;
  const MOST_EDITS = 30;
  let place = null; // {path, link}: the state that the next request starts from
  let waiting = []; // edits not yet sent
  let held = []; // refused edits, sent again with each later one, which may make them valid
  let sent = null;
  let serial = 0;
  let wanted = false;
  let timer = null;

  const shapeOf = (name) => document.getElementById(name)?.firstElementChild?.dataset.shape;
  const without = (edits, key) => edits.filter((edit) => edit.key !== key);

  function send() {
    if (sent || !wanted || !place) return;
    const fresh = waiting.splice(0, MOST_EDITS);
    sent = { serial: ++serial, place, edits: [...held.slice(-MOST_EDITS), ...fresh], fresh };
    wanted = waiting.length > 0;
    const shapes = Object.fromEntries(lvq.all("[data-shape]").map((slot) => [slot.parentElement.id, slot.dataset.shape]));
    const request = { serial, ...place, shapes, edits: sent.edits.map(({ key, value }) => [key, value]) };
    lvq.emit("request", { request, edited: sent.fresh.length > 0 });
    sent.request = request;
    clearTimeout(timer);
    timer = setTimeout(retry, PATIENCE_MS);
    dash_clientside.set_props("request", { data: request });
  }

  function retry() {
    lvq.emit("connection", false);
    if (sent.place === place) waiting = [...sent.fresh, ...waiting];
    [sent, wanted] = [null, true];
    send();
  }

  // React may not have put new slots into the document yet.
  function whenBuilt(shapes, then, tries = 200) {
    const built = Object.entries(shapes).every(([name, mark]) => shapeOf(name) === mark);
    if (built || !tries) then();
    else setTimeout(() => whenBuilt(shapes, then, tries - 1), 8);
  }

  function accept(reply) {
    const { edits, request, place: asked } = sent;
    sent = null;
    lvq.emit("connection", true);
    if (asked === place && reply.failed) lvq.emit("failure", reply.failed);
    else if (asked === place) {
      place = { path: place.path, link: reply.link };
      const refused = edits.filter(({ key }) => key in reply.refused);
      held = refused.filter(({ key, action }) => !action && !waiting.some((edit) => edit.action || edit.key === key));
      lvq.emit("reply", { ...reply, request, path: place.path, edits: edits.filter((edit) => !refused.includes(edit)) });
    }
    send();
    lvq.emit("settled");
  }

  lvq.relay = {
    // An action, such as a button's, happens each time; of a control's values only the last matters.
    edit(key, value, action = false) {
      held = action ? [] : without(held, key);
      if (!action && waiting.at(-1)?.key === key) waiting.pop();
      waiting.push({ key, value, action });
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

  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, {
    lvq: {
      settle(request, reply) {
        if (!request) return setTimeout(() => lvq.emit("start")) && undefined;
        if (request.serial !== sent?.serial || sent.answered) return;
        clearTimeout(timer);
        if (reply?.serial === sent.serial) {
          sent.answered = true;
          whenBuilt(reply.shapes ?? {}, () => accept(reply));
        } else {
          lvq.emit("connection", false);
          timer = setTimeout(retry, RETRY_MS);
        }
      },
    },
  });
})();
