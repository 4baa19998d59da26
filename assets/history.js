// The URL is the state. One gesture is one step of the browser's history.
(() => {
  const SAME_GESTURE_MS = 900;
  let shown = null; // {path, link} of the last reply
  let changedBy = null; // the key of an edit that the URL does not show yet
  let last = { key: null, time: 0 };
  let damaged = false; // a damaged link stays in the address bar until something is changed

  const prefix = () => document.getElementById("app").dataset.prefix;
  const plotIn = ({ search }) => new URLSearchParams(search).get("plot");
  const currentPath = () => `/${location.pathname.slice(prefix().length).replace(/\/+$/, "")}`;

  lvq.address = (path, link, projector = new URLSearchParams(location.search).has("projector")) =>
    `${location.origin}${prefix()}${path.slice(1)}${projector ? "?projector" : ""}${link && link !== "v=1&end" ? `#${link}` : ""}`;

  // The cursor moves without the server, so it is written into the link here.
  lvq.withCursor = (link) => {
    const cursor = lvq.cursor === null ? "" : lvq.figures(lvq.cursor, 5).replace("+", "");
    return lvq.withView(link, shown.plays ? { cursor } : {});
  };
  lvq.here = () => shown && { ...shown, link: lvq.withCursor(shown.link) };

  function write() {
    if (shown) lvq.visits.note(lvq.here());
    if (!shown || lvq.dragging || lvq.relay.editing() || (damaged && !changedBy)) return;
    const { path, link } = lvq.here();
    if (lvq.address(path, link) !== location.href) {
      const newGesture = changedBy && (changedBy.action || changedBy.key !== last.key || Date.now() - last.time > SAME_GESTURE_MS);
      // A frame shares its history with the page around it.
      const newStep = newGesture && window === top;
      history[newStep ? "pushState" : "replaceState"](newStep ? null : history.state, "", lvq.address(path, link));
    }
    last = { key: changedBy?.dragged ? null : changedBy?.key, time: Date.now() };
    [changedBy, damaged] = [null, false];
  }

  function follow(edits, plot = null) {
    [shown, changedBy, last] = [null, null, { key: null, time: 0 }];
    const link = location.hash.slice(1);
    lvq.emit("navigate", link);
    lvq.emit("seek-plot", plot);
    lvq.relay.open(currentPath(), link, edits);
  }

  lvq.go = (path, link, edits = [], plot = null) => {
    history.replaceState({ scroll: scrollY }, "");
    history.pushState({ scroll: 0, fresh: true }, "", lvq.address(path, link));
    follow(edits, plot);
  };

  // The browser cannot restore a position in a page that is not built yet.
  function scrollBack(target) {
    const { scroll, fresh } = history.state ?? { fresh: true };
    if (target && fresh) document.getElementById(target).scrollIntoView();
    else if (scroll !== undefined) scrollTo(0, scroll);
  }

  lvq.on("start", () => follow([], plotIn(location)));
  addEventListener("popstate", () => follow([]));
  lvq.on("reply", ({ path, link, title, has_scenario: hasScenario, edits, faults, timeline, scroll_to: target }) => {
    if (shown && edits.length) changedBy = { ...edits.at(-1), dragged: Boolean(lvq.dragging) || changedBy?.dragged };
    if (!shown) {
      damaged = faults.length > 0;
      scrollBack(target);
    }
    shown = { path, link, hasScenario, plays: Boolean(timeline) };
    document.title = `${title} · lvqdash`;
    document.getElementById("whole")?.setAttribute("href", lvq.address(path, lvq.withView(link, { plots: "", sliders: "" })));
    for (const anchor of lvq.all("nav [data-page]")) anchor.ariaCurrent = anchor.dataset.page === path ? "page" : null;
  });
  for (const topic of ["settled", "release", "cursor-rest"]) lvq.on(topic, write);

  // A point of a study, on the learning page. The server knows which scenario it stands for.
  lvq.openPoint = (point) =>
    lvq.ask({ kind: "point", ...point }).then(({ path, link }) => lvq.go(path, link), ({ message }) => lvq.emit("notice", `Not opened: ${message}.`));
  lvq.listen("click", "[data-opens]", ({ dataset, value }) => lvq.openPoint({ plot: dataset.opens, series: value }));

  lvq.listen("click", "a[data-page], a[data-path]", (anchor, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { page, path } = anchor.dataset;
    const link = anchor.hash.slice(1);
    if (path) return lvq.go(path, lvq.visits.resumed(link), [], plotIn(anchor));
    if (page === shown?.path) return shown.hasScenario || lvq.go(page, "");
    lvq.go(page, lvq.visits.linkOf(page), lvq.visits.dataFor(page).map((value) => ({ key: "data", value, action: true })));
  });
})();
