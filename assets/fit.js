// Fits a figure's type, legend and notes to its plot, whose size the server does not know.
(() => {
  const ROOMY = { width: 24, height: 17 }; // in units of the type's size
  const SMALLEST_PX = 14; // only a projector's type is larger, and shrinks
  const SMALLEST_KEY_PX = 11;
  const LEGEND_SYMBOL_PX = 50;
  const ruler = document.createElement("canvas").getContext("2d");

  // A copy with other sizes of type. Arrays of numbers are left alone.
  function lettered(node, factor) {
    if (Array.isArray(node)) return typeof node[0] === "object" ? node.map((item) => lettered(item, factor)) : node;
    if (node?.constructor !== Object) return node;
    const entry = (key, value) => {
      if (key.endsWith("font") && value.size) return { ...value, size: value.size * factor };
      return key === "meta" ? value : lettered(value, factor);
    };
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, entry(key, value)]));
  }

  function shrink(shown) {
    const { width, height, font, margin } = shown.layout;
    const size = Math.max(Math.min(width / ROOMY.width, height / ROOMY.height), SMALLEST_PX);
    if (size >= font.size) return;
    const factor = size / font.size;
    Object.assign(shown, lettered(shown, factor));
    shown.layout.margin = { ...margin, ...Object.fromEntries([..."lrtb"].map((side) => [side, margin[side] * factor])) };
  }

  // Of a line of Plotly's markup.
  function widthOf(line, font) {
    ruler.font = `${font.size}px ${font.family}`;
    return ruler.measureText(line.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, "&")).width;
  }

  // With further breaks: between entries, which two spaces part, and where that is not enough between words.
  function wrapped(text, room, font, [gap, ...finer] = ["  ", " "]) {
    const broken = (line) => {
      if (!gap || widthOf(line, font) <= room) return line;
      const lines = [];
      for (const part of line.split(new RegExp(`${gap}+(?![^<]*>)`))) {
        const longer = `${lines.at(-1)}${gap}${part}`;
        if (lines.length && widthOf(longer, font) <= room) lines[lines.length - 1] = longer;
        else lines.push(part);
      }
      return wrapped(lines.join("<br>"), room, font, finer);
    };
    return text.split("<br>").map(broken).join("<br>");
  }

  // Plotly cuts a legend at the axes' width and scrolls it at half the height. It may have the margin too, and grow.
  function widenLegend({ data, layout }) {
    const { width, margin, legend } = layout;
    if (!layout.showlegend || legend.orientation !== "h" || legend.x !== 0 || legend.xref === "container") return;
    const narrow = width < 36 * layout.font.size;
    const x = narrow ? -margin.l / (width - margin.r) : 0;
    layout.legend = { ...legend, x, xanchor: "left", maxheight: 1, bgcolor: "rgba(0,0,0,0)" };
    const room = width - margin.r - LEGEND_SYMBOL_PX - (narrow ? 0.4 : 1) * margin.l;
    for (const trace of data.filter(({ name, showlegend }) => name && showlegend !== false)) {
      trace.name = wrapped(trace.name, room, { ...layout.font, ...legend.font });
    }
  }

  // Notes that may share a line carry their short words in their name.
  function shortenNotes({ layout }) {
    const { width, margin, font, annotations = [] } = layout;
    const shortOf = ({ name }) => name?.match(/^short: (.*)/)?.[1];
    const needed = annotations.filter(shortOf).reduce((sum, note) => sum + widthOf(note.text, { ...font, ...note.font }) + font.size, 0);
    if (needed > width - margin.l - margin.r) layout.annotations = annotations.map((note) => ({ ...note, text: shortOf(note) ?? note.text }));
  }

  function wrapWords({ layout }) {
    const { width, height, margin, font } = layout;
    const room = width - margin.l - margin.r;
    layout.annotations &&= layout.annotations.map((note) => {
      // A label at a point keeps its shape, and above the axes there is no room for more lines.
      if (note.xref !== "paper" || note.y >= 1) return note;
      const align = note.align ?? (["left", "right"].includes(note.xanchor) ? note.xanchor : "center");
      const own = { ...font, ...note.font };
      // A key lies over the data, so it shrinks a little before it takes a second line.
      const share = note.name === "key" ? (room - 10) / widthOf(note.text, own) : 1;
      if (share < 1 && share * own.size >= SMALLEST_KEY_PX) return { ...note, align, font: { ...own, size: share * own.size } };
      return { ...note, align, text: wrapped(note.text ?? "", room, own) };
    });
    // A title is centred on its axis, and may reach into the margins as far as the smaller one allows.
    for (const [name, length] of [["xaxis", room + 2 * margin.r], ["yaxis", height - margin.b + margin.t]]) {
      const { title } = layout[name] ?? {};
      if (!title?.text) continue;
      const own = { ...font, ...title.font };
      const share = length / Math.max(...title.text.split("<br>").map((line) => widthOf(line, own)));
      if (share >= 1) continue;
      const fitted = share > 0.8 ? { font: { ...own, size: own.size * share } } : { text: wrapped(title.text, length, own) };
      layout[name] = { ...layout[name], automargin: true, title: { ...title, ...fitted } };
    }
  }

  // Plotly turns the labels of given ticks when they crowd, and they then run into the title.
  function thinTicks({ layout }) {
    const { xaxis, width, margin, font } = layout;
    if (xaxis?.type !== "log") return;
    const most = Math.max((width - margin.l - margin.r) / (3 * font.size), 2);
    const [low, high] = xaxis.range;
    if (xaxis.dtick) layout.xaxis = { ...xaxis, dtick: Math.max(xaxis.dtick, Math.ceil((high - low) / most)) };
    if (!xaxis.tickvals?.length || !xaxis.ticktext) return;
    const every = Math.ceil(xaxis.tickvals.filter((tick) => low <= Math.log10(tick) && Math.log10(tick) <= high).length / (most + 1));
    layout.xaxis = { ...xaxis, ticktext: xaxis.ticktext.map((text, index) => (index % every ? "" : text)) };
  }

  lvq.on("fit", (shown) => [shrink, widenLegend, shortenNotes, wrapWords, thinTicks].forEach((step) => step(shown)));
})();
