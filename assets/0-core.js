// What the other scripts share. Dash loads assets in the order of their names, so this one comes first.
window.lvq = {
  on(topic, listener) {
    document.addEventListener(`lvq:${topic}`, (event) => listener(event.detail));
  },

  emit(topic, detail) {
    document.dispatchEvent(new CustomEvent(`lvq:${topic}`, { detail }));
  },

  // Listens on the document, since Dash replaces parts of the page.
  listen(type, selector, listener) {
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) listener(element, event);
    });
  },

  all: (selector, root = document) => [...root.querySelectorAll(selector)],

  // A new element with this text, which is never read as HTML, and with further properties.
  made: (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more),

  // The numbers of an array in Plotly's binary form.
  unpack({ dtype, bdata }) {
    const { buffer } = Uint8Array.from(atob(bdata), (character) => character.charCodeAt(0));
    return dtype === "f8" ? new Float64Array(buffer) : new Float32Array(buffer);
  },

  figures(value, digits) {
    const rounded = Number(value.toPrecision(digits));
    return rounded && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : String(rounded);
  },

  // Text in which v_G has its subscript. It is never read as HTML.
  write(element, text) {
    if (element.written === text) return;
    element.written = text;
    const parts = element.matches(".plain") ? [text] : text.replace(/((?:^|[^\p{L}\p{N}])\p{L})_([\p{L}\p{N}⊥]+)/gu, "$1\0$2\0").split("\0");
    const sub = (part) => Object.assign(document.createElement("sub"), { textContent: part });
    element.replaceChildren(...parts.map((part, index) => (index % 2 ? sub(part) : part)));
  },

  // A link's fragment with some keys of its view set; an empty value leaves a key out.
  withView(link, changes) {
    const kept = link.split("&").filter((part) => part !== "end" && !(part.split("=")[0].replace(/^view\./, "") in changes && part.startsWith("view.")));
    const spelt = (value) => [value].flat().map(encodeURIComponent).join(",");
    const added = Object.entries(changes).filter(([, value]) => value && spelt(value)).map(([key, value]) => `view.${key}=${spelt(value)}`);
    return [...kept, ...added, "end"].join("&");
  },

  // Storage throws where a browser forbids it, as in some frames.
  stored(area, key, value) {
    try {
      return value === undefined ? window[area].getItem(key) : window[area].setItem(key, value);
    } catch {
      return null;
    }
  },

  // The components behind `controls.Input` and `markup.Markup`.
  Input: ({ attributes }) => React.createElement("input", attributes),
  Markup: ({ tag, kind, source }) => React.createElement(tag, { className: kind, dangerouslySetInnerHTML: { __html: source } }),
};
