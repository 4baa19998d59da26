// What this tab remembers: a page or a lesson's step comes back as it was left, a page with the data of the one before.
(() => {
  const known = {}; // stands in where a browser forbids storage
  const recall = (key) => known[key] ?? lvq.stored("sessionStorage", key) ?? "";
  function remember(key, value) {
    if (known[key] !== value) lvq.stored("sessionStorage", key, (known[key] = value));
  }

  function stepOf(link) {
    const keys = new URLSearchParams(link);
    return keys.has("view.lesson") && !keys.has("view.reading") ? `step:${keys.get("view.lesson")}:${keys.get("view.asked") ?? keys.get("view.step") ?? 1}` : null;
  }

  const isBare = (link) => [...new URLSearchParams(link).keys()].every((key) => ["v", "view.lesson", "view.step", "view.asked", "end"].includes(key));
  const hasTime = (link) => new URLSearchParams(link).get("task") !== "equilibrium";

  lvq.visits = {
    note({ path, link, hasScenario }) {
      remember(`link:${path}`, link);
      if (stepOf(link)) remember(stepOf(link), link);
      if (hasScenario) remember("last", path);
      if (hasScenario && hasTime(link)) remember("last with time", path);
    },
    linkOf: (path) => recall(`link:${path}`),
    resumed: (link) => (isBare(link) && stepOf(link) && recall(stepOf(link))) || link,
    hasSeen: (link) => Boolean(recall(stepOf(link))),
    forget: (questions) => questions.forEach((id) => remember(`step:${id}`, "")),
    // The links whose data a page takes in turn. An equilibrium cannot hand on a schedule, so the page before it does.
    dataFor(path) {
      const sources = recall("last") === path ? [] : [recall("last with time"), recall("last")];
      return [...new Set(sources)].filter((source) => source && source !== path).map(this.linkOf);
    },
  };
})();
