// One upright line across all plots that share an axis. It lies over them, so moving it redraws nothing.
(() => {
  let position = null;

  function mark(plot) {
    const { xaxis, yaxis } = plot.element._fullLayout ?? {};
    if (!xaxis) return;
    plot.cursor ??= plot.overlay.appendChild(Object.assign(document.createElement("div"), { className: "cursor" }));
    const x = position === null || !plot.figure.layout.meta.cursor ? NaN : lvq.pixel(xaxis, position);
    plot.cursor.hidden = !(x >= xaxis._offset - 1 && x <= xaxis._offset + xaxis._length + 1);
    Object.assign(plot.cursor.style, { left: `${x}px`, top: `${yaxis._offset}px`, height: `${yaxis._length}px` });
  }

  lvq.on("drawn", mark);
  lvq.on("reply", ({ cursor, timeline }) => timeline || lvq.emit("cursor", cursor));
  lvq.on("cursor", (value) => {
    position = value;
    lvq.plots.forEach(mark);
  });
})();
