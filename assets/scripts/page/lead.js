// During a drag the headline's band may grow, but does not shrink. Else the plots would jump as its words change, and
// as the bar of progress comes and goes.
import { on } from "../core/events.js";

export function startSteadyLead() {
  /** @type {HTMLElement | null} */
  let lead = null;
  const growth = new ResizeObserver(([{ borderBoxSize }]) => {
    lead?.style.setProperty("min-height", `${borderBoxSize[0].blockSize}px`);
  });
  on("grab", () => {
    lead = document.querySelector(".lead");
    if (lead) growth.observe(lead);
  });
  on("release", () => {
    growth.disconnect();
    lead?.style.removeProperty("min-height");
  });
}
