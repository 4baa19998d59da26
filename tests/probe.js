// The tests run this in each page. It gathers what they need of the page's own modules as `window.probe`.
async function makeProbe() {
  const entry = document.querySelector("script[type=module][src]");
  if (!entry && !document.querySelector("script[type=importmap]")) return;
  const folder = entry ? new URL(".", entry.src).href : "lvqdash/";
  const paths = [
    ...["core/dom", "core/drag", "core/events", "core/numbers", "core/relay", "navigation/history"],
    ...["page/look", "page/work", "player/clock", "plots/compose", "plots/in-view", "plots/plot", "plots/plotly"],
    ...["explanations/meanings", "explanations/terms", "tables/held", "tables/opening"],
  ];
  const probe = Object.assign({}, ...(await Promise.all(paths.map((path) => import(`${folder}${path}.js`)))));
  const isBehind = (plot) => plot.isVisible !== false && (plot.isStale || plot.isOutdated || plot.isSketch);
  probe.isAtRest = () =>
    probe.here() &&
    probe.relay.isIdle() &&
    !probe.isAddressDue() &&
    !probe.isWorking() &&
    ![...probe.plots.values()].some(isBehind);
  window.probe = probe;
}

// A sandboxed frame may be unable to load modules, and then has no probe.
if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => makeProbe().catch(() => {}));
else makeProbe();
