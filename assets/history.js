// The URL is the state. One gesture is one step of the browser's history.
(() => {
  const SAME_GESTURE_MS = 900;
  // WebKit throws at the 101st change of the address within 30 s. After a burst, changes therefore keep a distance.
  const [BURST, SPACING_MS] = [25, 500];
  let spent = 0; // the time by which the changes so far are paid for
  let timer = null;
  let shown = null; // {path, link} of the last reply
  let changedBy = null; // the key of an edit that the URL does not show yet
  let last = { key: null, time: 0 };
  let damaged = false; // a damaged link stays in the address bar until something is changed

  const prefix = () => document.getElementById("app").dataset.prefix;
  const plotIn = ({ search }) => new URLSearchParams(search).get("plot");
  // The prefix may be spelt in several ways, or be missing on a visit that passes no proxy.
  const pages = () => lvq.all("nav [data-page]").map(({ dataset }) => dataset.page);
  const isFirstPage = () => decodeURIComponent(location.pathname) === decodeURIComponent(prefix());
  const currentPath = () => (!isFirstPage() && pages().find((page) => location.pathname.replace(/\/+$/, "").endsWith(page))) || "/";

  function change(method, ...given) {
    spent = Math.max(spent, performance.now()) + SPACING_MS;
    history[method](...given);
  }

  lvq.address = (path, link, projector = new URLSearchParams(location.search).has("projector")) =>
    `${location.origin}${prefix()}${path.slice(1)}${projector ? "?projector" : ""}${link && link !== "v=1&end" ? `#${link}` : ""}`;

  // The cursor moves without the server, so it is written into the link here.
  lvq.withCursor = (link) => {
    const cursor = lvq.cursor === null ? "" : lvq.figures(lvq.cursor, 5).replace("+", "");
    return lvq.withView(link, shown.plays ? { cursor } : {});
  };
  lvq.here = () => shown && { ...shown, link: lvq.withCursor(shown.link) };

  function write(atOnce) {
    clearTimeout(timer);
    timer = null;
    if (shown) lvq.visits.note(lvq.here());
    if (!shown || lvq.dragging || lvq.relay.editing() || (damaged && !changedBy)) return;
    const { path, link } = lvq.here();
    if (lvq.address(path, link) !== location.href) {
      const wait = spent - performance.now() - BURST * SPACING_MS;
      if (wait > 0 && !atOnce) return void (timer = setTimeout(write, wait));
      const newGesture = changedBy && (changedBy.action || changedBy.key !== last.key || Date.now() - last.time > SAME_GESTURE_MS);
      // A frame shares its history with the page around it.
      const newStep = newGesture && window === top;
      change(newStep ? "pushState" : "replaceState", newStep ? null : history.state, "", lvq.address(path, link));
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
    if (timer) write(true);
    change("replaceState", { scroll: scrollY }, "");
    change("pushState", { scroll: 0, fresh: true }, "", lvq.address(path, link));
    follow(edits, plot);
  };

  // The browser cannot restore a position in a page that is not built yet.
  function scrollBack(target) {
    const { scroll, fresh } = history.state ?? { fresh: true };
    if (target && fresh) document.getElementById(target).scrollIntoView();
    else if (scroll !== undefined) scrollTo(0, scroll);
  }

  function markInTopBar(path) {
    for (const anchor of lvq.all("nav [data-page]")) anchor.ariaCurrent = anchor.dataset.page === path ? "page" : null;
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
    markInTopBar(path);
  });
  // The page that was left must not stay, since its controls would edit the one that is awaited.
  lvq.on("compiling", (waits) => {
    document.body.classList.toggle("between-pages", waits && !shown);
    if (waits) markInTopBar(currentPath());
  });
  for (const topic of ["settled", "release", "cursor-rest"]) lvq.on(topic, () => write());
  lvq.addressIsDue = () => timer !== null;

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
