// Shows what a student has answered: in the lessons' list, on the steps' dots, and on the page "Your answers".
(() => {
  const VERDICTS = { right: "right", wrong: "not right", given: "" };
  const rows = () => lvq.all(".answers [data-question]");
  const recordOf = ({ dataset }) => lvq.homework.record(dataset.question);
  const addressOf = ({ link }) => lvq.address("/lessons", link, false);
  const made = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);

  function fill(row) {
    const [record, place] = [recordOf(row), row.querySelector(".given")];
    place.className = `given plain ${record?.verdict ?? "open"}`;
    if (!record) return place.replaceChildren("Not answered");
    const earlier = record.tries > 1 ? `after ${record.tries} tries, of which the first was: ${record.first}` : "";
    const anchor = made("a", "Open this state", { href: addressOf(record), className: "address" });
    anchor.dataset.path = "/lessons";
    const facts = [VERDICTS[record.verdict], earlier, new Date(record.time).toLocaleString()].filter(Boolean);
    place.replaceChildren(made("b", record.given), made("span", facts.join(" · ")), anchor);
  }

  function show() {
    rows().forEach(fill);
    for (const dot of lvq.all(".steps [data-question]")) {
      dot.classList.toggle("done", Boolean(recordOf(dot)));
      dot.classList.toggle("wrong", recordOf(dot)?.verdict === "wrong");
      dot.title = recordOf(dot) ? "Answered" : "";
    }
    for (const count of lvq.all("[data-questions]")) {
      const asked = JSON.parse(count.dataset.questions);
      const done = asked.filter(lvq.homework.record).length;
      count.textContent = done ? ` · ${done} of ${asked.length} answered` : "";
    }
  }

  lvq.on("answered", show);
  lvq.on("reply", ({ slots, path }) => {
    if (!slots.page) return;
    show();
    // In a new tab, a step comes back as it was answered.
    for (const anchor of lvq.all("a[data-question]").filter(recordOf)) {
      if (!lvq.visits.hasSeen(anchor.hash.slice(1))) anchor.href = lvq.address(path, recordOf(anchor).link);
    }
    for (const box of lvq.all("#student")) box.value = lvq.stored("localStorage", "student") ?? "";
    // On paper a link must be spelt out in full.
    for (const anchor of lvq.all(".sheet a.address")) anchor.href = lvq.address(path, anchor.hash.slice(1), false);
  });

  // The way to a text and back carries the step's state.
  for (const topic of ["settled", "cursor-rest"]) {
    lvq.on(topic, () => {
      const { path, link } = lvq.here() ?? {};
      for (const anchor of link ? lvq.all("a[data-reading]") : []) anchor.href = lvq.address(path, lvq.withView(link, { reading: anchor.dataset.reading }));
    });
  }

  // A spreadsheet would run text that begins like a formula.
  const cell = (value) => `"${String(value).replace(/^(?=[=+\-@\t\r])(?![+-]?[\d.]+(e[+-]?\d+)?$)/, "'").replaceAll('"', '""')}"`;

  function download() {
    const name = document.getElementById("student").value.trim();
    const lines = rows().map((row) => {
      const [{ lesson, step, words }, record] = [row.dataset, recordOf(row)];
      const answer = record ? [record.given, VERDICTS[record.verdict], record.first, record.tries, record.time, addressOf(record)] : ["", "not answered", "", 0, "", ""];
      return [name, lesson, step, words, ...answer].map(cell).join(",");
    });
    const head = "name,lesson,step,question,answer,verdict,first_answer,tries,time,link";
    lvq.save(`\ufeff${[head, ...lines, ""].join("\r\n")}`, "answers.csv");
  }

  function clear() {
    if (!confirm("Clear the answers on this page? That cannot be undone.")) return;
    for (const { dataset } of rows()) lvq.homework.keep(dataset.question, null);
    lvq.visits.forget(rows().map(({ dataset }) => dataset.question));
    const { path, link } = lvq.here();
    const keys = new URLSearchParams(link);
    lvq.go(path, lvq.withView("v=1", { lesson: keys.get("view.lesson"), reading: "answers" }));
    show();
  }

  lvq.listen("input", "#student", (box) => lvq.stored("localStorage", "student", box.value));
  lvq.listen("click", "#print", () => lvq.print());
  lvq.listen("click", "#download-answers", download);
  lvq.listen("click", "#clear-answers", clear);
})();
