// The dialog "Share": a link that may set a task, its QR code, and an iframe of chosen plots and controls.
(() => {
  const part = (name) => document.getElementById(`share-${name}`);
  const ticked = (name) => lvq.all(":checked", part(name)).map((box) => box.value);
  const escaped = (text) => text.replace(/[&"<>]/g, (character) => `&${{ "&": "amp", '"': "quot", "<": "lt", ">": "gt" }[character]};`);
  let timer = null;

  function offer(name, entries) {
    const labels = entries.map(([value, text, checked]) => {
      const label = Object.assign(document.createElement("label"), { className: "tick" });
      label.append(Object.assign(document.createElement("input"), { type: "checkbox", value, checked }), text);
      return label;
    });
    part(name).replaceChildren(...labels);
  }

  function nameOf(control) {
    if (control.matches(".player")) return "Play and scrub";
    return control.dataset.name ?? control.ariaLabel ?? control.querySelector("label, span").textContent;
  }

  async function showCode(text) {
    part("code").hidden = true;
    const { image } = await lvq.ask({ kind: "qr", text });
    part("code").firstElementChild.src = image;
    part("code").hidden = text !== part("link").value;
  }

  function update(delay) {
    const { path, link, hasScenario } = lvq.here();
    const task = lvq.task.of("share");
    // A step is shared without the prediction that would show its answer.
    const shared = lvq.withView(link, hasScenario ? task : { guess: "", typed: "" });
    const [address, plots, sliders] = [lvq.address(path, shared, part("projector").checked), ticked("plots"), ticked("sliders")];
    const source = escaped(lvq.address(path, lvq.withView(shared, { plots, sliders }), false));
    const height = 470 + 260 * (Math.ceil(plots.length / 3) - 1) + 60 * Math.ceil(sliders.length / 3) + (task.title || task.question || task.hide ? 90 : 0);
    const frame = `<iframe src="${source}" title="${escaped(task.title || "lvqdash")}" width="100%" height="${height}" style="border: 0"></iframe>`;
    part("frame").value = plots.length ? frame : "Choose at least one plot.";
    if (delay && address === part("link").value) return;
    part("link").value = address;
    clearTimeout(timer);
    timer = setTimeout(() => lvq.attempt("share", () => showCode(address)), delay);
  }

  lvq.on("share", () => {
    const { hasScenario } = lvq.here();
    lvq.task.show("share");
    part("local").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    part("code").classList.remove("large");
    for (const section of lvq.all("#share .needs-scenario")) section.hidden = !hasScenario;
    const controls = lvq.all(":is(.control, [data-control][data-name]):not([hidden]), .player").filter(({ dataset }) => dataset.control !== "preset");
    offer("plots", lvq.all("[data-plot]").map((card) => [card.dataset.plot, lvq.labelOf(card), Boolean(card.closest(".stage"))]));
    offer("sliders", controls.map((control) => [control.dataset.control, nameOf(control), /^(eta|rule\.(?!name)|alphas)/.test(control.dataset.control)]));
    update(0);
  });
  lvq.listen("input", "#share input", () => update(250));
  lvq.listen("click", "#share-code", (code) => code.classList.toggle("large"));
})();
