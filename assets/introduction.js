// Shows a page's introduction to whoever came to a bare address and has not dismissed it, or asks for it.
(() => {
  const HAS_ITS_OWN_WORDS = /(?:^|&)view\.(?:lesson|reading|title|question|plots)=/;
  const button = () => document.getElementById("toggle-intro");
  const intro = () => document.querySelector(".intro");
  let wanted = false;
  let page = null; // the path whose introduction would show

  function show() {
    const parts = lvq.all("[data-introduces]");
    for (const part of parts) part.hidden = part.dataset.introduces !== page;
    button().hidden = parts.every((part) => part.hidden);
    intro().hidden = button().hidden || !wanted;
    button().ariaExpanded = String(!intro().hidden);
    measure();
  }

  function measure() {
    const { style } = document.getElementById("app");
    if (intro().hidden) style.removeProperty("--intro");
    else style.setProperty("--intro", `${intro().getBoundingClientRect().height}px`);
  }

  // The address gains a link with the first reply, so after a reload only this tab knows how its visitor came.
  function setByLink(byLink) {
    lvq.stored("sessionStorage", "arrival", byLink ? "link" : "bare");
    wanted = !byLink && lvq.stored("localStorage", "intro") !== "dismissed";
  }

  function choose(shown) {
    lvq.stored("localStorage", "intro", shown ? "shown" : "dismissed");
    setByLink(false);
    wanted = shown;
    show();
    if (shown) scrollTo(0, 0);
  }

  if (window.top !== window) return;
  const returning = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const before = returning && lvq.stored("sessionStorage", "arrival");
  setByLink(before ? before === "link" : location.hash.length > 1);

  lvq.on("start", () => intro() && new ResizeObserver(measure).observe(intro()));
  lvq.on("request", ({ request: { path, link } }) => {
    const now = HAS_ITS_OWN_WORDS.test(link) ? null : path;
    if (now === page || !intro()) return;
    page = now;
    show();
  });
  // A link that is pasted into an open tab loads nothing.
  window.navigation?.addEventListener("navigate", ({ hashChange, navigationType }) => {
    if (!hashChange || navigationType === "traverse" || !intro()) return;
    setByLink(true);
    show();
  });
  lvq.listen("click", "#toggle-intro", () => choose(intro().hidden));
  lvq.listen("click", "#close-intro", () => {
    choose(false);
    button().focus();
  });
})();
