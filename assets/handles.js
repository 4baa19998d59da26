// The handles that move the prototypes' start in the plane of span(B).
(() => {
  const SAME_SPOT_PX = 8;
  const axesOf = ({ plot: { element } }) => [element._fullLayout.xaxis, element._fullLayout.yaxis];
  const pixelsOf = (handle) => axesOf(handle).map((axis, index) => lvq.pixel(axis, handle.at[index]));
  const within = (axis, pixel) => Math.min(Math.max(pixel, axis._offset), axis._offset + axis._length);
  const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

  function pointerOn({ plot }, { clientX, clientY }) {
    const { left, top } = plot.overlay.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // A handle beyond the plot is hidden, unless it is in use: then it waits at the edge.
  function place(handle) {
    const pixels = pixelsOf(handle);
    const [x, y] = axesOf(handle).map((axis, index) => within(axis, pixels[index]));
    handle.hidden = distance([x, y], pixels) > 2 && handle !== document.activeElement;
    Object.assign(handle.style, { left: `${x}px`, top: `${y}px` });
  }

  // The handle whose ring is nearest, which need not be the one on top.
  function meant(touched, event) {
    const miss = (handle) => {
      const { x, y, width } = handle.getBoundingClientRect();
      return Math.abs(distance([x + width / 2, y + width / 2], [event.clientX, event.clientY]) - width / 2);
    };
    return lvq.all(".handle:not([hidden])", touched.parentElement).reduce((best, handle) => (miss(handle) < miss(best) ? handle : best), touched);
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
      place(handle);
    });
    // Prototypes often start on one spot. Rings of different sizes keep each within reach.
    lvq.all(".handle", plot.overlay).forEach((handle, S, all) => {
      const above = all.slice(S + 1).filter((other) => distance(pixelsOf(other), pixelsOf(handle)) < SAME_SPOT_PX);
      handle.style.setProperty("--ring", above.length);
    });
  });

  lvq.listen("pointerdown", ".handle", (touched, event) => {
    const handle = meant(touched, event);
    const grip = pointerOn(handle, event).map((pixel, index) => pixel - pixelsOf(handle)[index]);
    event.preventDefault();
    handle.focus({ preventScroll: true });
    handle.setPointerCapture(event.pointerId);
    lvq.dragging = { input: handle, holdsAxes: true, grip };
  });

  lvq.listen("pointermove", ".handle", (handle, event) => {
    if (lvq.dragging?.input !== handle) return;
    const pixels = pointerOn(handle, event).map((pixel, index) => pixel - lvq.dragging.grip[index]);
    move(handle, axesOf(handle).map((axis, index) => lvq.coordinate(axis, within(axis, pixels[index]))));
  });

  lvq.listen("keydown", ".handle", (handle, event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step) return;
    event.preventDefault();
    move(handle, handle.at.map((value, axis) => value + step[axis] * (event.shiftKey ? 0.5 : 0.1)));
  });
})();
