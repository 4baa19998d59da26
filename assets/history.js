// The URL is the state. One gesture is one step of the browser's history.
(() => {
  const SAME_GESTURE_MS = 900;
  let shown = null; // {path, link} of the last reply
  let changedBy = null; // the key of an edit that the URL does not show yet
  let last = { key: null, time: 0 };
  let damaged = false; // a damaged link stays in the address bar until something is changed

  const prefix = () => document.getElementById("app").dataset.prefix;
  const currentPath = () => `/${location.pathname.slice(prefix().length).replace(/\/+$/, "")}`;

  // The cursor moves without the server, so it is written into the link here.
  function withCursor(link, cursor) {
    const entry = cursor === null ? "" : `&view.cursor=${lvq.figures(cursor, 5).replace("+", "")}`;
    return link.replace(/&view\.cursor=[^&]*/, "").replace(/&end$/, `${entry}&end`);
  }

  function write() {
    if (!shown || lvq.dragging || lvq.relay.editing() || (damaged && !changedBy)) return;
    const link = withCursor(shown.link, lvq.cursor);
    if (`#${link}` !== location.hash) {
      const newStep = changedBy && (changedBy.action || changedBy.key !== last.key || Date.now() - last.time > SAME_GESTURE_MS);
      history[newStep ? "pushState" : "replaceState"](null, "", `#${link}`);
    }
    last = { key: changedBy?.dragged ? null : changedBy?.key, time: Date.now() };
    [changedBy, damaged] = [null, false];
    lvq.stored("sessionStorage", `link:${shown.path}`, link);
  }

  function follow(edits) {
    [shown, changedBy, last] = [null, null, { key: null, time: 0 }];
    const link = location.hash.slice(1);
    lvq.emit("navigate", link);
    lvq.relay.open(currentPath(), link, edits);
  }

  lvq.go = (path, link, edits = []) => {
    history.pushState(null, "", `${prefix()}${path.slice(1)}${link && "#"}${link}`);
    scrollTo(0, 0);
    follow(edits);
  };

  lvq.on("start", () => follow([]));
  addEventListener("popstate", () => follow([]));
  lvq.on("reply", ({ path, link, title, edits, faults }) => {
    if (shown && edits.length) changedBy = { ...edits.at(-1), dragged: Boolean(lvq.dragging) || changedBy?.dragged };
    if (!shown) damaged = faults.length > 0;
    shown = { path, link };
    document.title = `${title} · lvqdash`;
    for (const anchor of lvq.all("nav [data-page]")) anchor.ariaCurrent = anchor.dataset.page === path ? "page" : null;
  });
  for (const topic of ["settled", "release", "cursor-rest"]) lvq.on(topic, write);

  // A point of a sweep, on the learning page: `keys` pairs each key with the values along its axis.
  lvq.on("open", ({ link, keys, point }) => {
    const [row, column] = Array.isArray(point.pointNumber) ? point.pointNumber : [0, point.pointNumber];
    lvq.go("/", link, keys.map(({ key, values, by }) => ({ key, value: values[by === "row" ? row : by === "column" ? column : 0] })));
  });

  lvq.listen("click", "nav [data-page]", (anchor, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const path = anchor.dataset.page;
    if (path === shown?.path) return;
    // A page comes back as it was left, with the data of the page before.
    const data = shown?.link ? [{ key: "data", value: shown.link, action: true }] : [];
    lvq.go(path, lvq.stored("sessionStorage", `link:${path}`) ?? "", data);
  });
})();
