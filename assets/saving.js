// "Export" as one HTML file that needs no server. It is made in parts, which are joined here.
(() => {
  const part = (name) => document.getElementById(`saving-${name}`);
  const lesson = () => new URLSearchParams(lvq.here().link).get("view.lesson");
  let current = null; // stands for the saving under way

  function setBusy(saving) {
    current = saving;
    part("start").disabled = Boolean(saving);
    part("progress").hidden = !saving;
    part("bar").value = 0;
    if (saving) part("warning").textContent = "";
  }

  async function save() {
    const { path, link } = lvq.here();
    const sliders = lesson() ? [] : [part("first").value, part("second").value].filter(Boolean);
    const asked = { kind: "file", text: `${path}#${lesson() ? link : lvq.withView(link, lvq.task.of("saving"))}`, sliders };
    const texts = [];
    setBusy(asked);
    try {
      for (let progress = {}; progress; ) {
        const answer = await lvq.ask({ ...asked, progress });
        if (current !== asked) return;
        texts.push(answer.text);
        [part("bar").value, progress] = [answer.share, answer.progress];
        if (answer.notes?.length) part("warning").textContent = ["The file is saved, but not all of it works there.", ...answer.notes].join("\n");
        if (answer.busy) await new Promise((resume) => setTimeout(resume, 500));
      }
      lvq.save(new Blob(texts), `${lesson() ?? "page"}.html`);
    } finally {
      if (current === asked) setBusy(null);
    }
  }

  lvq.on("export", () => {
    const { hasScenario } = lvq.here();
    part("section").hidden = !hasScenario && !lesson();
    [part("of-page").hidden, part("of-lesson").hidden] = [!hasScenario, hasScenario];
    part("warning").textContent = "";
    lvq.task.show("saving");
    const ranges = lvq.all(".slider:not([hidden]) [type=range]").filter((range) => /^[-\d∞]/.test(range.ariaValueText));
    const options = () => ranges.map((range) => new Option(range.ariaLabel, range.dataset.key));
    const chosen = [part("first").value, part("second").value];
    part("first").replaceChildren(...options());
    part("second").replaceChildren(new Option("none", ""), ...options());
    const offered = (key) => ranges.some(({ dataset }) => dataset.key === key);
    part("first").value = [chosen[0], "alphas", "eta", "view.set.alpha", ranges[0]?.dataset.key].find(offered);
    part("second").value = offered(chosen[1]) ? chosen[1] : "";
    for (const anchor of lvq.all("[data-sheet]")) anchor.href = lvq.address("/lessons", lvq.withView("v=1", { lesson: lesson(), reading: anchor.dataset.sheet }));
  });
  lvq.listen("click", "#saving-start", () => lvq.attempt("export", save));
  lvq.listen("click", "#saving-cancel", () => setBusy(null));
  document.addEventListener("close", ({ target }) => target.id === "export" && setBusy(null), true);
})();
