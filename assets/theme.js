// Light or dark, wide or narrow, and for a projector or not. The server draws the figures to match.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const narrow = matchMedia("(max-width: 760px)");
  const chosen = { theme: lvq.stored("localStorage", "theme"), projector: lvq.stored("localStorage", "projector") };

  lvq.look = () => ({
    dark: chosen.theme ? chosen.theme === "dark" : system.matches,
    compact: narrow.matches,
    projector: chosen.projector === "on" && !narrow.matches,
  });

  function apply() {
    const { dark, projector } = lvq.look();
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    document.documentElement.classList.toggle("projector", projector);
    document.getElementById("theme")?.setAttribute("aria-pressed", dark);
    document.getElementById("projector")?.setAttribute("aria-pressed", projector);
  }

  function redraw() {
    apply();
    lvq.relay.refresh();
  }

  function choose(key, value) {
    chosen[key] = value;
    lvq.stored("localStorage", key, value);
    redraw();
  }

  apply();
  lvq.on("start", apply);
  lvq.on("request", ({ request }) => Object.assign(request, lvq.look()));
  system.addEventListener("change", redraw);
  narrow.addEventListener("change", redraw);
  lvq.listen("click", "#theme", () => choose("theme", lvq.look().dark ? "light" : "dark"));
  lvq.listen("click", "#projector", () => choose("projector", lvq.look().projector ? "off" : "on"));
})();
