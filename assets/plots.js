// Draws the figures that are in view, and decides where their axes are.
(() => {
  const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, typesetMath: false, doubleClick: false };
  const AXES = ["xaxis", "yaxis"];
  const plots = (lvq.plots = new Map());
  let scheduled = false;
  let printing = false;

  const plotOf = (element) => plots.get(element.closest("[data-plot]")?.dataset.plot);
  const meaning = (axis) => `${axis?.type} ${axis?.title?.text}`;
  const measured = (element) => [element.clientWidth, element.clientHeight];
  // Measuring lays the page out, which a drag can do without.
  const roomOf = (plot) => (lvq.dragging && plot.room) || measured(plot.element);

  const sight = new IntersectionObserver((entries) => {
    for (const { target, intersectionRatio } of entries) Object.assign(plotOf(target) ?? {}, { visible: intersectionRatio > 0 });
    schedule();
    fetchOutdated();
  }, { threshold: [0, 0.01] });
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const plot = plotOf(target) ?? {};
      plot.room = measured(target);
      if (plot.size && plot.size !== String(plot.room)) plot.stale = true;
    }
    schedule();
  });

  // A plot out of view is not drawn, but printing cannot wait for its figure. So it misses only drags, except in the gallery.
  const isWanted = (plot) => plot.visible !== false || printing || !(lvq.dragging || plot.card.closest(".gallery"));
  const lookOf = ({ dark, compact, projector }) => `${dark} ${compact} ${projector}`;
  const isFinal = (plot) => plot.lasting === lookOf(lvq.look());
  function fetchOutdated() {
    const missed = [...plots.values()].some((plot) => plot.outdated && (plot.visible || (plot.skipped && isWanted(plot))));
    if (missed && lvq.relay.idle()) lvq.relay.refresh();
  }

  // A zoom wins. During a drag the range stays, unless the data have left it altogether.
  function placeAxis(plot, name) {
    const axis = plot.figure.layout[name];
    const before = plot.axes[name];
    const same = before?.meaning === meaning(axis);
    const middle = (axis.range[0] + axis.range[1]) / 2;
    const held = same && lvq.dragging?.holdsAxes && !plot.figure.layout.meta.follows && before.range[0] <= middle && middle <= before.range[1];
    const now = { meaning: meaning(axis), range: held ? before.range : axis.range, zoom: same ? before.zoom : null };
    plot.axes[name] = now;
    plot.held ||= String(now.range) !== String(axis.range);
  }

  // A figure as the plot shows it now: with its zoom, its camera, and at the cursor's moment.
  lvq.compose = (plot, figure) => {
    // Plotly writes into what it is given, so it gets copies.
    const shown = { data: figure.data.map((trace) => ({ ...trace })), layout: { ...figure.layout } };
    for (const name of AXES.filter((name) => figure.layout[name]?.range)) {
      const { zoom, range } = plot.axes[name] ?? figure.layout[name];
      shown.layout[name] = { ...figure.layout[name], range: [...(zoom ?? range)] };
    }
    // The scene itself is asked, since Plotly reports neither a turn by a finger nor how far the camera coasts on.
    const scene = plot.element._fullLayout?.scene?._scene;
    if (scene?.camera) plot.camera = scene.getCamera();
    if (figure.layout.scene) shown.layout.scene = structuredClone({ ...figure.layout.scene, camera: plot.camera ?? figure.layout.scene.camera });
    lvq.emit("compose", { figure, shown });
    return shown;
  };

  // A table is HTML: it can be read aloud, copied and scrolled.
  function drawTable(plot, { header, cells }) {
    const element = (tag, ...children) => {
      const made = document.createElement(tag);
      made.append(...children);
      return made;
    };
    // Of Plotly's markup, a cell has subscripts, and further lines that are set as asides.
    const words = (line) => line.split(/<\/?sub>/).map((part, index) => (index % 2 ? element("sub", part) : part));
    const lines = (text) => text.split("<br>").map((line, index) => element(index ? "small" : "span", ...words(line)));
    const cell = (tag, text, scope) => Object.assign(element(tag, ...lines(text)), scope && { scope });
    const table = document.createElement("table");
    table.createTHead().insertRow().append(...header.values.map((text) => cell("th", text, "col")));
    const body = table.createTBody();
    cells.values[0].forEach((name, row) => body.insertRow().append(cell("th", name, "row"), ...cells.values.slice(1).map((column) => cell("td", column[row]))));
    Plotly.purge(plot.element);
    plot.table = plot.element.appendChild(Object.assign(document.createElement("div"), { className: "listing worded", tabIndex: 0 }));
    plot.table.append(table);
    plot.stale = false;
  }

  function draw(plot) {
    const { element, figure } = plot;
    plot.table?.remove();
    if (figure.data[0]?.type === "table") return drawTable(plot, figure.data[0]);
    const [width, height] = roomOf(plot);
    Object.assign(plot, { stale: false, held: false, size: String([width, height]) });
    for (const name of AXES.filter((name) => figure.layout[name]?.range)) placeAxis(plot, name);
    const shown = lvq.compose(plot, figure);
    Object.assign(shown.layout, { width, height });
    lvq.emit("fit", shown);
    const first = !element.on;
    Plotly.react(element, shown.data, shown.layout, CONFIG);
    if (first) watch(plot);
    plot.card.querySelector(".unzoom").hidden = !AXES.some((name) => plot.axes[name]?.zoom);
    lvq.emit("drawn", plot);
  }

  function watch(plot) {
    plot.element.on("plotly_relayout", (change) => {
      for (const name of AXES.filter((name) => Object.keys(change).some((key) => key.startsWith(`${name}.range`)))) {
        plot.axes[name].zoom = [...plot.element.layout[name].range];
        lvq.redraw(plot);
      }
    });
    // A trace that names an edit makes it, with the point's custom data or else its place, when clicked. One may also open a page.
    plot.element.on("plotly_click", ({ points: [point] }) => {
      const { edit, open } = point?.data.meta ?? {};
      if (edit) lvq.relay.edit(edit, point.customdata ?? `${point.x} ${point.y}`, true);
      if (!open) return;
      const [row, column] = Array.isArray(point.pointNumber) ? point.pointNumber : [0, point.pointNumber];
      lvq.openPoint({ plot: plot.name, series: open, row, column, time: point.x >= 0 ? point.x : null });
    });
    plot.element.on("plotly_doubleclick", () => unzoom(plot));
  }

  function unzoom(plot) {
    plot.axes = {};
    lvq.redraw(plot);
  }

  function schedule() {
    if (scheduled) return;
    scheduled = true;
    requestAnimationFrame(() => {
      scheduled = false;
      drawStale();
    });
  }

  function drawStale() {
    for (const plot of plots.values()) if (plot.stale && plot.visible && roomOf(plot)[0]) draw(plot);
  }

  lvq.draw = draw;
  lvq.redraw = (plot) => {
    plot.stale = Boolean(plot.figure);
    schedule();
  };

  lvq.labelOf = (card) => card.dataset.label ?? (card.querySelector(".title").textContent || card.dataset.plot);

  // Where a point of a plot lies in its overlay, and the reverse.
  lvq.pixel = (axis, value) => axis._offset + axis.d2p(value);
  lvq.coordinate = (axis, pixel) => axis.p2d(pixel - axis._offset);

  function adopt(card) {
    const element = card.querySelector(".plot");
    const plot = { name: card.dataset.plot, card, element, overlay: card.querySelector(".overlay"), axes: {} };
    plots.set(plot.name, plot);
    sight.observe(element);
    sizes.observe(element);
  }

  lvq.on("request", ({ request }) => {
    request.plots = Object.fromEntries([...plots].map(([name, plot]) => [name, isWanted(plot) && !isFinal(plot)]));
  });

  lvq.on("reply", ({ figures, lasting, edits, request }) => {
    for (const [name, { element }] of plots) {
      if (element.isConnected) continue;
      sight.unobserve(element);
      sizes.unobserve(element);
      Plotly.purge(element);
      plots.delete(name);
    }
    lvq.all("[data-plot]").filter((card) => !plots.has(card.dataset.plot)).forEach(adopt);
    const startsAfresh = edits.some(({ key }) => key === "preset" || key === "reset");
    for (const [name, plot] of plots) {
      const figure = figures[name];
      if (lasting.includes(name)) plot.lasting = lookOf(request);
      plot.skipped = request.plots?.[name] === false;
      plot.outdated = !figure && !isFinal(plot);
      plot.card.classList.toggle("outdated", plot.outdated);
      if (startsAfresh) unzoom(plot);
      const source = JSON.stringify(figure);
      if (!figure || plot.source === source) continue;
      Object.assign(plot, { figure, source });
      lvq.write(plot.card.querySelector(".title"), figure.layout.meta.title);
      lvq.redraw(plot);
    }
  });

  // An answer does not wait for the next frame. The next request is already on its way.
  lvq.on("settled", () => {
    fetchOutdated();
    drawStale();
  });
  lvq.on("failure", () => plots.forEach((plot) => (plot.outdated = false)));
  lvq.on("release", () => {
    [...plots.values()].filter((plot) => plot.held).forEach(lvq.redraw);
    fetchOutdated();
  });
  lvq.on("printing", (now) => (printing = now));
  // Plotly would zoom at a swipe. Kept from it, a swipe scrolls, and a tap reaches it as a click.
  const keepFromPlotly = (event) => event.target.closest?.(".draglayer") && event.stopPropagation();
  document.addEventListener("touchstart", keepFromPlotly, { capture: true, passive: true });
  lvq.listen("click", ".unzoom", (button) => unzoom(plotOf(button)));
})();
