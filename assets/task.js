// The fields with which "Share" and "Export" set a task: a title, a question, and what is hidden at first.
(() => {
  const field = (form, name) => document.getElementById(`${form}-${name}`);

  lvq.task = {
    // As keys of a link's view. What is shared or saved begins here, so it has no earlier start.
    of(form) {
      const [title, question] = ["title", "question"].map((name) => field(form, name).value.trim());
      const [hide, curves] = ["hide", "curves"].map((name) => field(form, name).checked);
      return { title, question, hide, hide_curves: curves, start: "" };
    },

    show(form) {
      const given = new URLSearchParams(lvq.here().link);
      for (const name of ["title", "question"]) field(form, name).value = given.get(`view.${name}`) ?? field(form, name).value;
      const isSet = (key) => [given, new URLSearchParams(given.get("view.start") ?? "")].some((keys) => keys.get(key) === "true");
      field(form, "curves").checked ||= isSet("view.hide_curves");
      field(form, "hide").checked ||= isSet("view.hide") || field(form, "curves").checked;
    },
  };

  // The curves are never hidden without the numbers.
  document.addEventListener("input", ({ target: { id, checked } }) => {
    const [, form, name] = /^(share|saving)-(hide|curves)$/.exec(id) ?? [];
    if (name === "curves" && checked) field(form, "hide").checked = true;
    if (name === "hide" && !checked) field(form, "curves").checked = false;
  }, true);
})();
