// Takes a student's answer, judges it, and keeps it in the browser. The server says what is right.
(() => {
  const known = {}; // stands in where a browser forbids storage
  const MOST_STEPS = 30;
  let giving = false; // an answer of the student's own is on its way, and not one that a link brought
  let moved = false; // a slider has been moved in this step
  let last = null; // the last reply

  const element = (id) => document.getElementById(id);

  const stored = (key) => JSON.parse(lvq.stored("localStorage", `answer:${key}`) || known[key] || "null");

  // A question's id is LESSON:WORDING-SETTING. Its record has the words of the answer `given` and of the `first`, its
  // `verdict`, the `tries`, the `time`, and the `link`, which names the question.
  function keep(id, record) {
    const isNamed = !record || new URLSearchParams(record.link).has("view.asked");
    const named = isNamed ? record : { ...record, link: lvq.withView(record.link, { asked: id.slice(id.lastIndexOf(":") + 1) }) };
    lvq.stored("localStorage", `answer:${id}`, (known[id] = named ? JSON.stringify(named) : ""));
  }

  // Format 1 kept an answer under LESSON:STEP:WORDING. `ids` has one lesson's questions, with null for a step without one.
  function migrate(ids) {
    const parts = (id) => /^(.*):([0-9a-f]+)-[^:]*$/.exec(id).slice(1);
    for (const [index, id] of ids.entries()) {
      if (!id || stored(id)) continue;
      const [lesson, wording] = parts(id);
      const alike = ids.filter((other) => other && parts(other)[1] === wording);
      const old = Array.from({ length: MOST_STEPS }, (_, step) => `${lesson}:${step + 1}:${wording}`).filter(stored);
      // Questions that are worded alike are told apart by their order if all were answered, and else by their place.
      const pairs = old.length === alike.length ? alike.map((each, n) => [each, old[n]]) : [[id, alike.length > 1 ? `${lesson}:${index + 1}:${wording}` : old.at(-1)]];
      for (const [now, then] of pairs.filter(([now, then]) => !stored(now) && old.includes(then))) {
        keep(now, stored(then));
        keep(then, null);
      }
    }
  }

  lvq.homework = { record: stored, keep, migrate };

  // The answer in a link as words, and "right", "wrong", or "given" where none is either.
  function judged({ kind, right, tolerance, choices, reached, value }, link) {
    const keys = new URLSearchParams(link);
    const [guess, typed] = [Number(keys.get("view.guess")), keys.get("view.typed")];
    if (!guess) return null;
    const verdict = (isRight) => (right === undefined && kind !== "goal" ? "given" : isRight ? "right" : "wrong");
    if (kind === "goal") return { given: value, verdict: verdict(reached) };
    if (kind === "choice") return { given: choices?.[guess - 1] ?? "A prediction was made", verdict: verdict(guess === right) };
    return { given: typed ?? "", verdict: verdict(typed !== null && Math.abs(typed - right) <= tolerance * (1 + 1e-9)) };
  }

  const VERDICTS = { right: "Right.", wrong: "Not quite." };
  const OF_A_GOAL = { right: "Goal reached.", wrong: "Not reached yet." };

  function show({ question, link }) {
    const keys = new URLSearchParams(link);
    for (const choice of lvq.all("button.choice")) choice.ariaPressed = String(choice.dataset.guess === keys.get("view.guess"));
    if (element("typed") && !element("typed").value) element("typed").value = keys.get("view.typed") ?? "";
    element("goal")?.classList.toggle("reached", question.reached);
    const answer = judged(question, link);
    if (question.kind === "goal") element("guess-1").hidden = Boolean(answer);
    if (!answer) return;
    const verdict = question.settled ? answer.verdict : "given";
    element("verdict").textContent = (question.kind === "goal" ? OF_A_GOAL : VERDICTS)[verdict] ?? "";
    element("verdict").closest(".answer").className = `answer ${verdict}`;
  }

  function give(edits) {
    giving = true;
    lvq.relay.together(edits);
  }

  // A goal counts once the slider is let go. Its verdict stays, whatever is tried afterwards.
  function whenAtRest() {
    if (!last?.question?.settled || lvq.dragging || lvq.relay.editing()) return;
    const { question, link } = last;
    const [before, answer] = [lvq.homework.record(question.id), judged(question, link)];
    if (question.reached && moved && !giving && (before?.verdict !== "right" || !answer)) return give({ guess: 1 });
    // A right number is computed, and a later release may find another.
    const isJudgedAnew = question.kind === "number" && before && answer?.given === before.given && answer.verdict !== before.verdict;
    if (!giving && isJudgedAnew) keep(question.id, { ...before, verdict: answer.verdict });
    if (!giving || !answer) return;
    giving = false;
    const tries = (before?.tries ?? 0) + 1;
    const record = { ...answer, first: before?.first ?? answer.given, tries, time: new Date().toISOString(), link: lvq.withCursor(link) };
    lvq.homework.keep(question.id, record);
    lvq.emit("answered");
    // On a phone the sliders follow the answer, and should come into view with it.
    const stacked = getComputedStyle(document.querySelector(".guide")).display === "contents";
    element("verdict").closest(".answer").scrollIntoView({ block: stacked && question.kind !== "goal" ? "start" : "nearest" });
  }

  lvq.on("navigate", () => ([giving, moved, last] = [false, false, null]));
  lvq.on("reply", (reply) => {
    last = reply;
    moved ||= reply.edits.length > 0;
    if (reply.question) show(reply);
  });
  for (const topic of ["settled", "release"]) lvq.on(topic, whenAtRest);

  function check() {
    const text = element("typed").value.trim().replace("−", "-");
    const [, digits, percent] = /^([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(%?)$/i.exec(text) ?? [];
    const number = Number((Number(digits?.replace(",", ".")) / (percent ? 100 : 1)).toPrecision(12));
    let problem = Math.abs(number) <= 1e12 ? "" : "Type one number, such as 0.25.";
    if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) problem = `The comma is ambiguous: write ${digits.replace(",", "")} or ${number}.`;
    element("typed-problem").textContent = problem;
    element("typed").ariaInvalid = problem ? "true" : null;
    if (!problem) give({ typed: number, guess: 1 });
  }

  lvq.listen("click", "[data-guess]", (button) => give({ guess: Number(button.dataset.guess) }));
  lvq.listen("click", "#check", check);
  lvq.listen("keydown", "#typed", (_, { key }) => key === "Enter" && check());
})();
