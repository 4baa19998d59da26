// Draws the figures that are in view, once a frame at most, and decides where their axes are.
(() => {
  const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, typesetMath: false, doubleClick: false };
  const AXES = ["xaxis", "yaxis"];
  const plots = (lvq.plots = new Map());
  let scheduled = false;

  const plotOf = (element) => plots.get(element.closest("[data-plot]")?.dataset.plot);
  const meaning = (axis) => `${axis?.type} ${axis?.title?.text}`;

  const sight = new IntersectionObserver((entries) => {
    for (const { target, intersectionRatio } of entries) Object.assign(plotOf(target) ?? {}, { visible: intersectionRatio > 0 });
    schedule();
  }, { threshold: [0, 0.01] });
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const plot = plotOf(target);
      if (plot?.size && plot.size !== `${target.clientWidth} ${target.clientHeight}`) plot.stale = true;
    }
    schedule();
  });

  // A zoom wins. During a drag the range stays, unless the data have left it altogether.
  function rangeFor(plot, name) {
    const axis = plot.figure.layout[name];
    const before = plot.axes[name];
    const same = before?.meaning === meaning(axis);
    const middle = (axis.range[0] + axis.range[1]) / 2;
    const held = same && lvq.dragging?.holdsAxes && !plot.figure.layout.meta.follows && before.range[0] <= middle && middle <= before.range[1];
    const now = { meaning: meaning(axis), range: held ? before.range : axis.range, zoom: same ? before.zoom : null };
    plot.axes[name] = now;
    plot.held ||= String(now.range) !== String(axis.range);
    return [...(now.zoom ?? now.range)];
  }

  function draw(plot) {
    const { element, figure } = plot;
    const [width, height] = [element.clientWidth, element.clientHeight];
    Object.assign(plot, { stale: false, held: false, size: `${width} ${height}` });
    // Plotly writes into what it is given, so it gets copies.
    const shown = { data: figure.data.map((trace) => ({ ...trace })), layout: { ...figure.layout, width, height } };
    for (const name of AXES.filter((name) => figure.layout[name]?.range)) {
      shown.layout[name] = { ...figure.layout[name], range: rangeFor(plot, name) };
    }
    if (figure.layout.scene) shown.layout.scene = structuredClone({ ...figure.layout.scene, camera: plot.camera ?? figure.layout.scene.camera });
    lvq.emit("compose", { plot, shown });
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
      // The camera of a 3-D plot stays where the user has put it.
      if (change["scene.camera"]) plot.camera = change["scene.camera"];
    });
    // A trace that names an edit makes it, with the point's custom data, when clicked. One may also open a page.
    plot.element.on("plotly_click", ({ points: [point] }) => {
      const { edit, open } = point?.data.meta ?? {};
      if (edit) lvq.relay.edit(edit, point.customdata, true);
      if (open) lvq.emit("open", { ...open, point });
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
      for (const plot of plots.values()) if (plot.stale && plot.visible && plot.element.clientWidth) draw(plot);
    });
  }

  lvq.redraw = (plot) => {
    plot.stale = true;
    schedule();
  };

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

  lvq.on("reply", ({ figures, edits }) => {
    for (const [name, { element }] of plots) {
      if (element.isConnected) continue;
      sight.unobserve(element);
      sizes.unobserve(element);
      Plotly.purge(element);
      plots.delete(name);
    }
    for (const card of lvq.all("[data-plot]")) if (!plots.has(card.dataset.plot)) adopt(card);
    const startsAfresh = edits.some(({ key }) => key === "preset" || key === "reset");
    for (const [name, figure] of Object.entries(figures)) {
      const plot = plots.get(name);
      const source = JSON.stringify(figure);
      if (plot && startsAfresh) unzoom(plot);
      if (!plot || plot.source === source) continue;
      Object.assign(plot, { figure, source });
      lvq.write(plot.card.querySelector("h2"), figure.layout.meta.title);
      lvq.redraw(plot);
    }
  });

  lvq.on("release", () => [...plots.values()].filter((plot) => plot.held).forEach(lvq.redraw));
  lvq.listen("click", ".unzoom", (button) => unzoom(plotOf(button)));
})();
