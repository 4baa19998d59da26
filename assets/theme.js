// Light or dark, wide or narrow, and for a projector or not. The server draws the figures to match.
(() => {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const small = matchMedia("(max-width: 760px), (max-height: 450px)");
  const chosen = { theme: lvq.stored("localStorage", "theme"), projector: lvq.stored("localStorage", "projector") };
  let linked = new URLSearchParams(location.search).has("projector");
  let forPaper = false;

  lvq.look = () => ({
    dark: !forPaper && (chosen.theme ? chosen.theme === "dark" : system.matches),
    compact: !forPaper && small.matches,
    projector: !forPaper && !small.matches && (linked || chosen.projector === "on"),
  });

  // The mode belongs to the window and not to a step of its history, so Back leaves it as it is.
  function showInAddress() {
    const address = new URL(location);
    if (address.searchParams.has("projector") === linked) return;
    address.search = linked ? "projector" : "";
    history.replaceState(history.state, "", address);
  }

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
  small.addEventListener("change", redraw);
  addEventListener("popstate", showInAddress);
  lvq.on("printing", (printing) => {
    forPaper = printing;
    redraw();
  });
  lvq.listen("click", "#theme", () => choose("theme", lvq.look().dark ? "light" : "dark"));
  lvq.listen("click", "#projector", () => {
    linked = !lvq.look().projector;
    showInAddress();
    choose("projector", linked ? "on" : "off");
  });
})();
