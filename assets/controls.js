// Turns what is done to a control into an edit, and shows the values that come back.
(() => {
  let links = {};
  lvq.dragging = null;

  // A slider's positions: 0 to `last`, with an optional stop at each end for 0 and for no value.
  function scaleOf(range) {
    if (range.scale) return range.scale;
    const { slider: [low, high], step, zero, unlimited, rescales, positions, whole } = JSON.parse(range.dataset.scale);
    if (step) {
      Object.assign(range, { min: low, max: high, step });
      return (range.scale = { rescales, value: Number, position: (value) => value });
    }
    const span = Math.log(high / low);
    // As few figures as keep most neighbouring positions apart.
    const digits = Math.max(2, Math.ceil(Math.log10(positions / span)));
    const values = Array.from({ length: positions + 1 }, (_, i) => low * Math.exp((span * i) / positions));
    const rounded = values.map((value) => Math.min(Math.max(Number(value.toPrecision(digits)), low), high));
    const stops = [...(zero ? [0] : []), ...new Set(whole ? rounded.map(Math.round) : rounded), ...(unlimited ? [null] : [])];
    Object.assign(range, { min: 0, max: stops.length - 1, step: 1 });
    const distance = (stop, value) => (stop === value ? 0 : stop && value ? Math.abs(Math.log(stop / value)) : Infinity);
    const position = (value) => stops.reduce((best, stop, i) => (distance(stop, value) < distance(stops[best], value) ? i : best), 0);
    return (range.scale = { rescales, value: (at) => stops[at], position });
  }

  const spelt = (value) => (value === null ? "∞" : typeof value === "number" ? lvq.figures(value, 6) : String(value));

  lvq.fill = (range) => range.style.setProperty("--filled", (range.value - range.min) / (range.max - range.min));

  function show(input, value) {
    if (input.type === "range") {
      const scale = scaleOf(input);
      if (input !== lvq.dragging?.input && typeof value !== "string") input.value = scale.position(value);
      input.ariaValueText = spelt(value);
      lvq.fill(input);
      // A value such as "mixed" has no place on the track, and a nudge would replace it by one far away. It can be typed over.
      const isPlaceless = typeof value === "string";
      if (isPlaceless !== input.classList.contains("placeless")) input.disabled = input.classList.toggle("placeless", isPlaceless);
    } else if (input.type === "checkbox") input.checked = value;
    else if (input.type === "radio") input.checked = input.value === String(value);
    else if (!input.typing && input.value !== spelt(value)) input.value = spelt(value);
  }

  lvq.on("reply", ({ values, texts, refused }) => {
    for (const control of lvq.all("[data-control]")) control.toggleAttribute("hidden", !(control.dataset.control in values));
    for (const input of lvq.all("input[data-key], select[data-key]")) {
      const { key } = input.dataset;
      input.ariaInvalid = key in refused ? "true" : null;
      if (key in values && (!lvq.relay.unsettled(key) || (input.type === "range" && !input.scale))) show(input, values[key]);
    }
    for (const element of lvq.all("[data-text]")) lvq.write(element, texts[element.dataset.text] ?? "");
  });

  lvq.on("reply", (reply) => (links = reply.links));

  lvq.listen("input", "input[type=range][data-key]", (range) => {
    const value = scaleOf(range).value(range.value);
    const box = range.parentElement.querySelector("input[type=text]");
    box.typing = false;
    range.ariaValueText = box.value = spelt(value);
    lvq.fill(range);
    lvq.relay.edit(range.dataset.key, value);
  });

  lvq.listen("input", "input[type=text][data-key]", (box) => (box.typing = true));
  lvq.listen("focusout", "input[type=text][data-key]", (box) => (box.typing = false));
  lvq.listen("keydown", "input[type=text][data-key]", (box, { key }) => {
    if (key !== "Escape") return;
    box.typing = false;
    lvq.relay.dropRefused();
  });

  lvq.listen("change", "input[data-key]:not([type=range]), select[data-key]", (input) => {
    const { key } = input.dataset;
    input.typing = false;
    lvq.relay.edit(key, input.type === "checkbox" ? input.checked : input.value, key === "preset");
  });

  // The tabs sit at the window's lower edge, so what they open would be out of sight.
  lvq.listen("click", ".details .tabs input", (tab) => {
    const smooth = matchMedia("(prefers-reduced-motion: no-preference)").matches;
    tab.closest(".details").scrollIntoView({ block: "nearest", behavior: smooth ? "smooth" : "auto" });
  });

  lvq.listen("click", "button[data-key]", ({ dataset: { key }, value }, { detail: clicks }) => {
    // A double click's second half would swap a pin back, or remove whatever has moved under the pointer.
    if (clicks > 1 && /^pin\.|\.remove$/.test(key)) return;
    if (key in links) lvq.go(links[key][0], lvq.withCursor(links[key][1]));
    else lvq.relay.edit(key, value, true);
  });

  lvq.listen("pointerdown", "input[type=range][data-key]", (input) => {
    lvq.dragging = { input, holdsAxes: !scaleOf(input).rescales };
  });

  for (const type of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(type, () => {
      if (!lvq.dragging) return;
      lvq.dragging = null;
      lvq.emit("release");
    });
  }
})();
