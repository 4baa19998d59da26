// The controls of a saved file: the working ones stop where a state was computed, and the others only show their value.
(() => {
  const ALWAYS = ["reset", "view.hide"];

  function limit(range, values) {
    const stops = [...values].sort((one, other) => (one ?? Infinity) - (other ?? Infinity));
    const distances = (value) => stops.map((stop) => (stop === value ? 0 : Math.abs((stop ?? Infinity) - (value ?? -Infinity))));
    const position = (value) => distances(value).indexOf(Math.min(...distances(value)));
    Object.assign(range, { min: 0, max: stops.length - 1, step: 1 });
    range.scale = { rescales: JSON.parse(range.dataset.scale).rescales, value: (at) => stops[at], position };
  }

  lvq.relay.fill = (name, markup) => {
    const slot = document.getElementById(name);
    if (!slot) return;
    slot.innerHTML = markup;
    for (const input of lvq.all("[data-key]", slot)) {
      const values = lvq.working[input.dataset.key];
      input.disabled = !values && !ALWAYS.includes(input.dataset.key);
      if (!values) continue;
      if (input.type === "range") limit(input, values);
      input.closest("details")?.setAttribute("open", "");
    }
  };
})();
