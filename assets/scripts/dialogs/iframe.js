// The HTML that embeds some plots and controls in another site's page.

/** The heights of an excerpt's parts, in pixels. assets/teaching.css lays them out. */
const HEIGHTS = { frame: 110, oneRow: 360, row: 250, controls: 54, player: 42, banner: 90 };

/**
 * What an iframe shows.
 * @typedef {{plots: string[], sliders: string[], hasBanner: boolean}} Excerpt
 */

/**
 * Return the height at which nothing has to scroll. It is reckoned for a width of 700 pixels or more, at which two
 * plots or three controls share a row.
 * @param {Excerpt} excerpt
 */
function heightOf({ plots, sliders, hasBanner }) {
  const rows = Math.ceil(plots.length / 2);
  const controls = sliders.filter((key) => key !== "player").length;
  let height = HEIGHTS.frame + (rows > 1 ? rows * HEIGHTS.row : HEIGHTS.oneRow);
  height += Math.ceil(controls / 3) * HEIGHTS.controls;
  if (sliders.includes("player")) height += HEIGHTS.player;
  if (hasBanner) height += HEIGHTS.banner;
  return height;
}

/** @param {string} text */
function inAttribute(text) {
  return text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * @param {string} address
 * @param {string} title
 * @param {Excerpt} excerpt
 */
export function iframeOf(address, title, excerpt) {
  const size = `width="100%" height="${heightOf(excerpt)}"`;
  return `<iframe src="${inAttribute(address)}" title="${inAttribute(title)}" ${size} style="border: 0" allow="fullscreen"></iframe>`;
}
