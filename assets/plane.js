// The plane of span(B) at the cursor's moment, and the handles that move the prototypes' start.
(() => {
  // As `outline` in figures/section.py, which has the reasoning.
  function outline(cuts, points, lengths, halfWidth, reach) {
    const corners = cuts.flatMap(({ sides, edge }) => {
      let shape = [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]];
      sides.forEach(([near, far, slack], index) => {
        const [a, b] = [0, 1].map((i) => 2 * (points[far][i] - points[near][i]));
        const excess = shape.map(([x, y]) => a * x + b * y + lengths[near] - lengths[far] - slack * halfWidth);
        shape = shape.flatMap((corner, i, all) => {
          const share = excess[i] / (excess[i] - excess.at(i - 1));
          const crossing = corner.map((value, axis) => value + share * (all.at(i - 1)[axis] - value));
          const crosses = excess.at(i - 1) <= 0 !== excess[i] <= 0;
          return [...(crosses ? [crossing] : []), ...(excess[i] <= 0 && !(edge && index === 0) ? [corner] : [])];
        });
      });
      return shape.length ? [...shape, shape[0], [NaN, NaN]] : [];
    });
    return { x: corners.map(([x]) => x), y: corners.map(([, y]) => y) };
  }

  lvq.on("compose", ({ figure, shown: { data } }) => {
    const { motion } = figure.layout.meta;
    if (!motion || !lvq.moment()) return;
    const { index, read } = lvq.moment();
    const frames = (figure.frames ??= lvq.unpack(motion.frames));
    const K = motion.prototypes.length;
    const points = motion.prototypes.map((_, S) => [read(frames, 2 * S), read(frames, 2 * S + 1)]);
    const lengths = points.map((_, S) => read(frames, 2 * K + S));
    motion.prototypes.forEach(({ trail, dot }, S) => {
      const path = (axis) => [...Array.from({ length: index + 1 }, (_, t) => frames[t * (3 * K + 1) + 2 * S + axis]), points[S][axis]];
      Object.assign(data[trail], { x: path(0), y: path(1) });
      Object.assign(data[dot], { x: [points[S][0]], y: [points[S][1]] });
    });
    for (const { trace, cuts } of motion.cuts) {
      Object.assign(data[trace], outline(cuts, points, lengths, read(frames, 3 * K), motion.reach));
    }
    if (motion.best) {
      const [x0, y0, x1, y1] = lvq.unpack(motion.best.ends).slice(4 * index);
      Object.assign(data[motion.best.trace], { x: [x0, x1], y: [y0, y1] });
    }
  });

  // A sample of examples, projected on a plane that turns as the prototypes learn.
  lvq.on("compose", ({ figure, shown: { data } }) => {
    const { projection } = figure.layout.meta;
    if (!projection || !lvq.moment()) return;
    const { size } = projection;
    const [frames, { read }] = [lvq.unpack(projection.axes), lvq.moment()];
    const axes = [0, size].map((first) => Array.from({ length: size }, (_, i) => read(frames, first + i)));
    projection.clouds.map(lvq.unpack).forEach((cloud, trace) => {
      const along = (axis) => Array.from({ length: cloud.length / size }, (_, n) => axis.reduce((sum, a, i) => sum + a * cloud[n * size + i], 0));
      Object.assign(data[trace], { x: along(axes[0]), y: along(axes[1]) });
    });
  });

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
