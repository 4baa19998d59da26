// A student's answers as a CSV file: downloading them, and loading them again.
(() => {
  const COLUMNS = ["name", "lesson", "step", "question", "answer", "verdict", "first_answer", "tries", "time", "link"];
  const LARGEST_FILE = 5e6;
  const { rows, recordOf, addressOf, VERDICTS } = lvq.answers;
  let dropped = null; // a file that waits for the page "Your answers"

  // A spreadsheet would run text that begins like a formula.
  const cell = (value) => `"${String(value).replace(/^(?=[=+\-@\t\r])(?![+-]?[\d.]+(e[+-]?\d+)?$)/, "'").replaceAll('"', '""')}"`;

  function download() {
    const name = document.getElementById("student").value.trim();
    const lines = rows().map((row) => {
      const [{ lesson, step, words }, record] = [row.dataset, recordOf(row)];
      const answer = record ? [record.given, VERDICTS[record.verdict], record.first, record.tries, record.time, addressOf(record, step)] : ["", "not answered", "", 0, "", ""];
      return [name, lesson, step, words, ...answer].map(cell).join(",");
    });
    lvq.save(`\ufeff${[COLUMNS.join(","), ...lines, ""].join("\r\n")}`, "answers.csv");
  }

  // Returns the delimiter of a file of answers, which a spreadsheet may have changed, or undefined for any other file.
  const delimiterOf = (text) => /^[^\n]*verdict"?([,;\t])"?first_answer/i.exec(text)?.[1];

  function parsed(text) {
    const delimiter = delimiterOf(text);
    const cells = new RegExp(`(?:"((?:[^"]|"")*)"|([^${delimiter}\r\n]*))(${delimiter}|\r\n|\n|\r|$)`, "gy");
    const lines = [[]];
    for (const [, quoted, plain, ending] of text.matchAll(cells)) {
      lines.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/^'(?=[=+\-@\t\r])/, ""));
      if (ending !== delimiter) lines.push([]);
    }
    const [head, ...body] = lines;
    return body.map((line) => Object.fromEntries(head.map((name, index) => [name.trim().toLowerCase(), line[index] ?? ""])));
  }

  // The link names the question. In a file from before links did so, the question's words and its place must do.
  function rowFor({ question, step }, link) {
    const keys = new URLSearchParams(link);
    const ofLesson = rows().filter(({ dataset }) => dataset.question.startsWith(`${keys.get("view.lesson")}:`));
    if (keys.has("view.asked")) return ofLesson.find(({ dataset }) => dataset.question.endsWith(`:${keys.get("view.asked")}`));
    const squeezed = (words = "") => words.replace(/\s+/g, " ").trim();
    const alike = ofLesson.filter(({ dataset }) => squeezed(dataset.words) === squeezed(question));
    return alike.length === 1 ? alike[0] : alike.find(({ dataset }) => dataset.step === step);
  }

  // Of two answers to one question the later stays. Returns what became of this one.
  function take(line) {
    const link = line.link.slice(line.link.indexOf("#") + 1);
    const row = rowFor(line, link);
    if (!row) return "foreign";
    const time = new Date(Date.parse(line.time) || 0).toISOString();
    if (recordOf(row)?.time >= time) return "known";
    const verdict = Object.keys(VERDICTS).find((key) => VERDICTS[key] === line.verdict.trim().toLowerCase()) ?? "given";
    const tries = Math.max(parseInt(line.tries, 10) || 1, 1);
    lvq.homework.keep(row.dataset.question, { given: line.answer ?? "", verdict, first: line.first_answer, tries, time, link });
    lvq.visits.forget([row.dataset.question]);
    return "loaded";
  }

  async function load(file) {
    const text = file.size <= LARGEST_FILE ? await file.text() : "";
    const lines = delimiterOf(text) ? parsed(text) : [];
    if (!lines.some((line) => "link" in line)) {
      return lvq.emit("notice", `${file.name} was not loaded: it is not a file of answers as Download saves it, in UTF-8 and with its column of links.`);
    }
    const outcomes = lines.filter(({ link }) => link.includes("#")).map(take);
    const count = (outcome) => outcomes.filter((each) => each === outcome).length;
    const box = document.getElementById("student");
    if (!box.value) lvq.stored("localStorage", "student", (box.value = (lines[0].name ?? "").slice(0, 100)));
    const words = [`Answers loaded from ${file.name}: ${count("loaded")}.`];
    if (count("known")) words.push(`Here already, or answered again since: ${count("known")}.`);
    if (count("foreign")) words.push(`Not loaded, since their questions have changed or are not on this page: ${count("foreign")}.`);
    lvq.emit("notice", "");
    lvq.emit("note", words.join(" "));
    lvq.emit("answered");
  }

  // For a file that is dropped on any page. Returns whether it is one of answers.
  lvq.openAnswers = async (file) => {
    if (!delimiterOf(await file.slice(0, 1000).text())) return false;
    dropped = file;
    lvq.go("/lessons", lvq.withView("v=1", { reading: "answers" }));
    return true;
  };
  lvq.on("settled", () => {
    if (!dropped || !document.getElementById("student")) return;
    load(dropped);
    dropped = null;
  });

  lvq.listen("click", "#download-answers", download);
  lvq.listen("click", "#load-answers", () => document.getElementById("answers-file").click());
  lvq.listen("change", "#answers-file", async (input) => {
    if (input.files.length) await load(input.files[0]);
    input.value = "";
  });
})();
