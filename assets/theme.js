// Light or dark, and wide or narrow. The server draws the figures to match.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const narrow = matchMedia("(max-width: 760px)");
  let chosen = lvq.stored("localStorage", "theme");
  const isDark = () => (chosen ? chosen === "dark" : system.matches);

  function apply() {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    document.getElementById("theme")?.setAttribute("aria-pressed", isDark());
  }

  function redraw() {
    apply();
    lvq.relay.refresh();
  }

  apply();
  lvq.on("start", apply);
  lvq.on("request", ({ request }) => Object.assign(request, { dark: isDark(), compact: narrow.matches }));
  system.addEventListener("change", redraw);
  narrow.addEventListener("change", redraw);
  lvq.listen("click", "#theme", () => {
    chosen = isDark() ? "light" : "dark";
    lvq.stored("localStorage", "theme", chosen);
    redraw();
  });
})();
