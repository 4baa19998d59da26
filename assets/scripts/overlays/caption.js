// The caption of a run among its points. On the screen it is HTML, which wraps, and is read aloud once the example is over.
/** @import { Fields, Figure } from "../core/types.js" */
/** @import { Plot } from "../plots/plot.js" */
import { make } from "../core/dom.js";
import { on } from "../core/events.js";
import { inLines, Turn } from "../motion/turn.js";
import { clock } from "../player/clock.js";

const SMALLEST_PX = 8;

/** @type {WeakMap<HTMLElement, {figure: unknown, room: string}>} What each caption's type was last fitted to. */
const fittedTo = new WeakMap();

/** @param {string} markup */
function plainText(markup) {
  return markup.replaceAll("<br>", "\n").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

/**
 * Give the caption one size of type for all examples, at which the longest text fits into the room above the plot.
 * @param {HTMLElement} caption
 * @param {string[]} texts
 * @param {number} largest
 * @param {number} height
 */
function fitType(caption, texts, largest, height) {
  caption.textContent = plainText(texts.reduce((longest, text) => (text.length > longest.length ? text : longest)));
  Object.assign(caption.style, { fontSize: `${largest}px`, whiteSpace: "pre-line" });
  for (let size = largest; caption.offsetHeight > height && size > SMALLEST_PX; size *= 0.95) {
    Object.assign(caption.style, { fontSize: `${size}px`, whiteSpace: "normal" });
  }
}

/** @param {Figure | null} figure */
function captionOf(figure) {
  return figure?.layout.annotations?.find((/** @type {Fields} */ { name }) => name === "caption");
}

/** @param {Plot} plot */
function showCaption({ shown, figure, meta, overlay }) {
  const note = captionOf(shown);
  /** @type {HTMLElement | null} */
  let caption = overlay.querySelector(".caption");
  if (!shown || !note) {
    caption?.replaceChildren();
    return;
  }
  caption ??= overlay.appendChild(make("p", { className: "caption", role: "status" }));
  const { width, height, margin } = shown.layout;
  const room = `${width} ${height}`;
  const fitted = fittedTo.get(caption);
  if (fitted?.figure !== figure || fitted.room !== room) {
    fittedTo.set(caption, { figure, room });
    const played = meta.scene ? [...meta.scene.sentences.map(inLines), meta.scene.under_way] : [];
    fitType(caption, [captionOf(figure).text, ...played], note.font.size, margin.t - 3);
  }
  caption.ariaBusy = String(Boolean(meta.scene) && !new Turn(meta.scene, clock).isOver);
  if (caption.textContent !== plainText(note.text)) caption.textContent = plainText(note.text);
}

export function startCaptions() {
  on("drawn", showCaption);
}
