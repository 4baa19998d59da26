// The grips that a figure lists (see figures/grips.py), by mouse, finger and keyboard.
(() => {
  const SNAP_PX = 5;
  const AXES = ["x", "y"];
  const axisOf = (plot, name) => plot.element._fullLayout[`${name}axis`];
  const pixelsOf = ({ plot, at }) => AXES.map((name, index) => lvq.pixel(axisOf(plot, name), at[index]));
  const within = (axis, pixel) => Math.min(Math.max(pixel, axis._offset), axis._offset + axis._length);
  const freeAxes = ({ spec }) => AXES.filter((name) => spec[name]);
  const tidy = (value) => Number(value.toPrecision(10));

  function pointerOn(plot, { clientX, clientY }) {
    const { left, top } = plot.overlay.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // With no more digits than a pixel or two can tell. Returns that unit too.
  function valueAt(axis, pixel) {
    const [value, next] = [0, 3].map((shift) => lvq.coordinate(axis, within(axis, pixel) + shift));
    const unit = 10 ** Math.floor(Math.log10(Math.abs(next - value)));
    return [tidy(Math.round(value / unit) * unit), unit];
  }

  function allowed({ low, high, apart }, value, unit, old) {
    const gap = apart ? unit : 0;
    const held = tidy(Math.min(Math.max(value, low + gap), high - gap));
    return apart && (held <= low || held >= high) ? old : held;
  }

  function place(grip) {
    const pixels = pixelsOf(grip);
    const [x, y] = AXES.map((name, index) => within(axisOf(grip.plot, name), pixels[index]));
    grip.hidden = !(Math.hypot(x - pixels[0], y - pixels[1]) < 2) && grip !== document.activeElement;
    Object.assign(grip.style, { left: `${x}px`, top: `${y}px` });
    const values = freeAxes(grip).map((name) => grip.at[AXES.indexOf(name)]);
    grip.dataset.value = values.map((value) => lvq.figures(value, 4).replace("-", "−")).join(" → ");
    Object.assign(grip, { ariaValueNow: values.at(-1), ariaValueText: values.toReversed().join(" at ") });
  }

  function move(grip, at) {
    if (String(at) === String(grip.at)) return;
    grip.at = at;
    place(grip);
    const free = freeAxes(grip);
    lvq.relay.edit(grip.spec.key, free.length === 2 ? at : at[AXES.indexOf(free[0])]);
  }

  function describe(grip, spec) {
    const { low, high } = spec.y ?? spec.x;
    Object.assign(grip, { spec, className: `grip ${spec.shape}`, ariaLabel: spec.name, ariaValueMin: low, ariaValueMax: high });
    grip.ariaOrientation = spec.y ? "vertical" : "horizontal";
    grip.style.color = spec.colour;
  }

  lvq.on("drawn", (plot) => {
    const specs = plot.figure.layout.meta.grips ?? [];
    const grips = lvq.all(".grip", plot.overlay);
    const spare = grips.slice(specs.length);
    if (spare.includes(document.activeElement)) grips[specs.length - 1]?.focus({ preventScroll: true });
    spare.forEach((grip) => grip.remove());
    plot.overlay.classList.toggle("crowded", specs.length * 9 > plot.element.layout.width);
    specs.forEach((spec, index) => {
      const grip = grips[index] ?? plot.overlay.appendChild(Object.assign(document.createElement("div"), { plot, role: "slider", tabIndex: 0 }));
      // The one in the user's hand is ahead of the server.
      const isAhead = grip.spec?.key === spec.key && (lvq.dragging?.input === grip || (grip === document.activeElement && lvq.relay.editing()));
      if (!isAhead) grip.at = spec.at;
      describe(grip, spec);
      place(grip);
    });
  });

  // A refused move leaves the figure as it was, and the grip has to return to it.
  const restore = () => lvq.all(".grip").filter(({ at, spec }) => at !== spec.at).forEach(({ plot }) => lvq.redraw(plot));
  lvq.on("settled", () => lvq.relay.editing() || lvq.dragging || restore());
  lvq.on("release", restore);

  // Their areas overlap, so the nearest is meant, which need not be the one on top.
  function meant({ plot }, event) {
    const [x, y] = pointerOn(plot, event);
    const miss = (grip) => Math.hypot(...pixelsOf(grip).map((pixel, index) => pixel - [x, y][index]));
    return lvq.all(".grip:not([hidden])", plot.overlay).reduce((best, grip) => (miss(grip) < miss(best) ? grip : best));
  }

  lvq.listen("pointerdown", ".grip", (touched, event) => {
    const grip = meant(touched, event);
    const offset = pointerOn(grip.plot, event).map((pixel, index) => pixel - pixelsOf(grip)[index]);
    event.preventDefault();
    grip.focus({ preventScroll: true, focusVisible: false });
    grip.setPointerCapture(event.pointerId);
    grip.classList.add("held");
    lvq.dragging = { input: grip, holdsAxes: true, offset, from: pointerOn(grip.plot, event) };
  });
  lvq.listen("lostpointercapture", ".grip", (grip) => grip.classList.remove("held"));

  lvq.listen("pointermove", ".grip", (grip, event) => {
    const drag = lvq.dragging;
    if (drag?.input !== grip) return;
    const pointer = pointerOn(grip.plot, event);
    // A click must not round a value that was typed.
    drag.moved ||= Math.hypot(pointer[0] - drag.from[0], pointer[1] - drag.from[1]) > 2;
    if (!drag.moved) return;
    grip.classList.add("held");
    move(grip, AXES.map((name, index) => {
      const [travel, axis, pixel] = [grip.spec[name], axisOf(grip.plot, name), pointer[index] - drag.offset[index]];
      if (!travel) return grip.at[index];
      const [value, unit] = valueAt(axis, pixel);
      const snap = travel.snaps?.find((each) => Math.abs(lvq.pixel(axis, each) - pixel) < SNAP_PX);
      return allowed(travel, snap ?? value, unit, grip.at[index]);
    }));
  });

  const remove = ({ spec: { removal } }) => removal && lvq.relay.edit(...removal, true);
  lvq.listen("dblclick", ".grip", remove);

  lvq.listen("keydown", ".grip", (grip, event) => {
    if (["Delete", "Backspace"].includes(event.key)) return remove(grip);
    const [asked, sign] = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowUp: ["y", 1], ArrowDown: ["y", -1] }[event.key] ?? [];
    if (!asked || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // As on any slider, all four arrows work on a grip that has one way to go.
    const name = grip.spec[asked] ? asked : freeAxes(grip)[0];
    const [travel, index, steps] = [grip.spec[name], AXES.indexOf(name), sign * (event.shiftKey ? 5 : 1)];
    const old = grip.at[index];
    const value = axisOf(grip.plot, name).type === "log" ? Number((old * 1.12 ** steps).toPrecision(2)) : old + steps * travel.step;
    move(grip, grip.at.with(index, allowed(travel, Math.abs(value) < 1e-9 * travel.step ? 0 : value, travel.step, old)));
  });

  // Plotly covers the page between two clicks, so no `dblclick` arrives. On a zoomed plot they undo the zoom.
  document.addEventListener("mousedown", (event) => {
    const plot = lvq.plots.get(event.target.closest?.(".draglayer")?.closest("[data-plot]").dataset.plot);
    const key = plot?.figure.layout.meta.adds;
    if (!key || event.detail !== 2 || lvq.working || Object.values(plot.axes).some(({ zoom }) => zoom)) return;
    lvq.relay.edit(key, pointerOn(plot, event).map((pixel, index) => valueAt(axisOf(plot, AXES[index]), pixel)[0]), true);
  }, { capture: true });
})();
