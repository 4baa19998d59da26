// Shows what a student has answered: in the lessons' list, on the steps' dots, and on the page "Your answers".
(() => {
  const VERDICTS = { right: "right", wrong: "not right", given: "" };
  const rows = () => lvq.all(".answers [data-question]");
  const recordOf = ({ dataset }) => lvq.homework.record(dataset.question);
  // The question may stand at another step by now.
  const linkOf = ({ link }, step) => ((new URLSearchParams(link).get("view.step") ?? "1") === step ? link : lvq.withView(link, { step }));
  const addressOf = (record, step) => lvq.address("/lessons", linkOf(record, step), false);
  const { made } = lvq;

  function fill(row) {
    const [record, place] = [recordOf(row), row.querySelector(".given")];
    place.className = `given plain ${record?.verdict ?? "open"}`;
    if (!record) return place.replaceChildren("Not answered");
    // A choice is shown with its formulas set.
    const worded = (words) => lvq.all("[data-choice]", row).find(({ dataset }) => dataset.choice === words)?.firstChild.cloneNode(true) ?? words;
    const anchor = made("a", "Open this state", { href: addressOf(record, row.dataset.step), className: "address" });
    anchor.dataset.path = "/lessons";
    const [given, facts] = [made("b", ""), made("span", VERDICTS[record.verdict] && `${VERDICTS[record.verdict]} · `)];
    given.append(worded(record.given));
    if (record.tries > 1) facts.append(`after ${record.tries} tries, of which the first was: `, worded(record.first), " · ");
    facts.append(new Date(record.time).toLocaleString());
    place.replaceChildren(given, facts, anchor);
  }

  function show() {
    rows().forEach(fill);
    for (const dot of lvq.all(".steps [data-question]")) {
      dot.classList.toggle("done", Boolean(recordOf(dot)));
      dot.classList.toggle("wrong", recordOf(dot)?.verdict === "wrong");
      dot.title = recordOf(dot) ? "Answered" : "";
    }
    for (const count of lvq.all(".answered")) {
      const asked = JSON.parse(count.dataset.questions).filter(Boolean);
      const done = asked.filter(lvq.homework.record).length;
      count.textContent = done ? ` · ${done} of ${asked.length} answered` : "";
    }
  }

  lvq.on("answered", show);
  lvq.on("reply", ({ slots, path }) => {
    if (!slots.page) return;
    for (const { dataset } of lvq.all("[data-questions]")) lvq.homework.migrate(JSON.parse(dataset.questions));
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

  function clear() {
    if (!confirm("Clear the answers on this page? That cannot be undone.")) return;
    for (const { dataset } of rows()) lvq.homework.keep(dataset.question, null);
    lvq.visits.forget(rows().map(({ dataset }) => dataset.question));
    const { path, link } = lvq.here();
    const keys = new URLSearchParams(link);
    lvq.go(path, lvq.withView("v=1", { lesson: keys.get("view.lesson"), reading: "answers" }));
    show();
  }

  lvq.answers = { rows, recordOf, addressOf, VERDICTS };
  lvq.listen("input", "#student", (box) => lvq.stored("localStorage", "student", box.value));
  lvq.listen("click", "#print", () => lvq.print());
  lvq.listen("click", "#clear-answers", clear);
})();
