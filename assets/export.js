// The dialog "Export", and opening a scenario file or an export.
(() => {
  const LARGEST_FILE = 1000000;
  const part = (name) => document.getElementById(`export-${name}`);
  const ask = (kind, more) => lvq.ask({ kind, plot: part("plot").value, cursor: lvq.cursor, ...more });

  const save = (lvq.save = (content, ending) => {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: `lvqdash-${ending}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  });

  async function picture(format) {
    const name = part("plot").value;
    // A listing can be exported, but is no plot on the page.
    const plot = lvq.plots.get(name) ?? { axes: {}, element: {} };
    const { figure, origin } = await ask("figure", { width: part("width").value, size: part("size").value, titled: part("titled").checked });
    save(await lvq.image[format](lvq.compose(plot, figure), origin), `${name}.${format}`);
  }

  // Without a byte-order mark a spreadsheet misreads the Greek letters.
  const table = async (kind, name) => save((await ask(kind)).text.replace(/^(?=[^]*[^\0-\x7f])/, "\ufeff"), `${name}.csv`);
  const SAVERS = {
    svg: () => picture("svg"),
    png: () => picture("png"),
    plot_csv: () => table("plot_csv", part("plot").value),
    run_csv: () => table("run_csv", "run"),
    scenario: async () => save((await ask("scenario")).text, "scenario.json"),
  };

  async function showProgram() {
    part("python").value = "# Waiting for the work on this page…";
    part("python").value = (await ask("python")).text;
  }

  lvq.on("export", () => {
    const cards = lvq.all("[data-plot], [data-export]");
    const seen = lvq.plotInView();
    const option = (card, name = card.dataset.plot ?? card.dataset.export) => new Option(lvq.labelOf(card), name, false, name === seen);
    part("plot").replaceChildren(...cards.map((card) => option(card)));
    part("of-plot").hidden = !cards.length;
    if (cards.length) lvq.attempt("export", showProgram);
  });
  lvq.listen("change", "#export-plot", () => lvq.attempt("export", showProgram));
  lvq.listen("click", "[data-save]", (button) => lvq.attempt("export", SAVERS[button.dataset.save]));

  async function open(file) {
    lvq.all("dialog[open]").forEach((dialog) => dialog.close());
    try {
      if (!document.documentElement.matches(".saved") && (await lvq.openAnswers(file))) return;
      const bytes = new Uint8Array(await file.slice(0, LARGEST_FILE + 1).arrayBuffer());
      const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
      const { path, link, notes, is_table: isTable } = await lvq.ask({ kind: "open", text, name: file.name.slice(-200) });
      if (isTable) return await lvq.openTable(file);
      lvq.go(path, link);
      if (notes.length) lvq.emit("notice", `${file.name}: ${notes.join("; ")}.`);
    } catch ({ message }) {
      lvq.emit("notice", `${file.name} was not opened: ${message.replace(/\.$/, "")}.`);
    }
  }

  lvq.listen("change", "#open-file", async (input) => {
    if (input.files.length) await open(input.files[0]);
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open(event.dataTransfer.files[0]);
    });
  }
})();
