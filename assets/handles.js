// The handles that move the prototypes' start in the plane of span(B).
(() => {
  function place(handle) {
    const { xaxis, yaxis } = handle.plot.element._fullLayout;
    const [x, y] = [lvq.pixel(xaxis, handle.at[0]), lvq.pixel(yaxis, handle.at[1])];
    const inside = (axis, pixel) => pixel >= axis._offset - 2 && pixel <= axis._offset + axis._length + 2;
    handle.hidden = !inside(xaxis, x) || !inside(yaxis, y);
    Object.assign(handle.style, { left: `${x}px`, top: `${y}px` });
  }

  function move(handle, at) {
    handle.at = at.map((value) => Number(value.toFixed(2)));
    place(handle);
    lvq.relay.edit(handle.key, handle.at);
  }

  function newHandle(plot, S) {
    const name = `Start of prototype ${S + 1}: drag it, or use the arrow keys`;
    const handle = Object.assign(document.createElement("button"), { className: "handle", title: name, ariaLabel: name });
    return plot.overlay.appendChild(Object.assign(handle, { plot, key: `start.${S}` }));
  }

  lvq.on("drawn", (plot) => {
    const starts = plot.figure.layout.meta.starts ?? [];
    const handles = lvq.all(".handle", plot.overlay);
    handles.slice(starts.length).forEach((handle) => handle.remove());
    starts.forEach(({ at, colour }, S) => {
      const handle = handles[S] ?? newHandle(plot, S);
      if (!handle.at || (lvq.dragging?.input !== handle && !lvq.relay.editing())) handle.at = at;
      handle.style.color = colour;
      // Prototypes often start on one spot. Rings of different sizes keep each within reach.
      const above = starts.slice(S + 1).filter((other) => Math.hypot(other.at[0] - at[0], other.at[1] - at[1]) < 0.02);
      handle.style.setProperty("--ring", above.length);
      place(handle);
    });
  });

  lvq.listen("pointerdown", ".handle", (handle, event) => {
    handle.setPointerCapture(event.pointerId);
    lvq.dragging = { input: handle, holdsAxes: true };
  });

  lvq.listen("pointermove", ".handle", (handle, event) => {
    if (lvq.dragging?.input !== handle) return;
    const { xaxis, yaxis } = handle.plot.element._fullLayout;
    const { left, top } = handle.plot.overlay.getBoundingClientRect();
    const along = (axis, pixel) => lvq.coordinate(axis, Math.min(Math.max(pixel, axis._offset + 2), axis._offset + axis._length - 2));
    move(handle, [along(xaxis, event.clientX - left), along(yaxis, event.clientY - top)]);
  });

  lvq.listen("keydown", ".handle", (handle, event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step) return;
    event.preventDefault();
    move(handle, handle.at.map((value, axis) => value + step[axis] * (event.shiftKey ? 0.5 : 0.1)));
  });
})();
