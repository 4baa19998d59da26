// Printing. A browser waits for nothing, so each plot is drawn again at once, in light colours and at any scale.
(() => {
  const SIZE = { width: 32, lone: 56, height: 24 }; // in units of the type's size
  const LARGEST_TYPE_PX = 12.5;
  // Each dark colour of figures/theme.py, and its light one.
  const LIGHT = {
    "181d27": "ffffff", e6e9f0: "1c2330", "9ba6b8": "5b6678", "272e3c": "e9ecf2",
    "56b4e9": "0072b2", b3e0fa: "3fa7e0", "2f86c0": "00405f", "86a8ff": "7cc0e8",
    f5893a: "d55e00", f7c55c: "e69f00", c9631c: "8a3a00", ffb99a: "f0a070",
    "35c79b": "00916a", "9be8cd": "4cc4a0", "1c9470": "005740", e092c0: "c2609a", f3c8e0: "e0a0c6", e0d44e: "8f8200", aab4c2: "5f6b7a",
    a99fff: "5140c4", f08cc8: "c2387c", "5cd0d8": "0e7c86", e0c060: "8a6d00", c3cad6: "4b5563", ff9b8a: "a13d2d",
  };
  let cursor = null;
  let opened = [];
  let waiting = null; // ends the wait of `lvq.print`, with whether to print

  const hex = (channels) => channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("");
  const channelsOf = (colour) => colour.match(/../g).map((pair) => parseInt(pair, 16));

  // A copy of a figure or of a style.
  function lightened(node) {
    if (Array.isArray(node)) return node.map(lightened);
    if (node?.constructor === Object) return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, lightened(value)]));
    if (typeof node !== "string") return node;
    return node
      .replace(/#([\da-f]{6})/g, (_, colour) => `#${LIGHT[colour] ?? colour}`)
      .replace(/(rgba?\()(\d+, ?\d+, ?\d+)/g, (_, start, rgb) => start + channelsOf(LIGHT[hex(rgb.split(","))] ?? hex(rgb.split(","))).join());
  }

  function figureOf(plot) {
    const { font, meta, shapes = [], xaxis } = plot.figure.layout;
    const lone = !plot.card.parentElement.querySelector(":scope > .card + .card") || plot.card.parentElement.querySelector(".worded");
    const size = { width: font.size * (lone ? SIZE.lone : SIZE.width), height: font.size * SIZE.height };
    const shown = lvq.compose(plot, { ...plot.figure, layout: { ...plot.figure.layout, ...size } });
    if (meta.cursor && cursor !== null && xaxis) {
      const line = { color: "rgba(81,64,196,0.5)", width: font.size / 7 };
      shown.layout.shapes = [...shapes, { type: "line", x0: cursor, x1: cursor, yref: "paper", y0: 0, y1: 1, line }];
    }
    lvq.emit("fit", shown);
    return lightened(shown);
  }

  // WebGL leaves nothing to print, and a browser allows few such canvases.
  function sceneOf(copy) {
    const { glplot, container } = copy._fullLayout.scene._scene;
    const { width, height } = glplot.canvas;
    const picture = Object.assign(document.createElement("canvas"), { width, height });
    glplot.redraw();
    picture.getContext("2d").drawImage(glplot.canvas, 0, 0);
    const [whole, own] = [copy, container].map((element) => element.getBoundingClientRect());
    const [left, top] = [(own.x - whole.x) / whole.width, (own.y - whole.y) / whole.height];
    picture.style.cssText = `left: ${100 * left}%; top: ${100 * top}%; width: ${(100 * own.width) / whole.width}%; height: ${(100 * own.height) / whole.height}%`;
    return picture;
  }

  function pictureOf(plot) {
    const { data, layout } = figureOf(plot);
    const copy = document.body.appendChild(document.createElement("div"));
    copy.style.cssText = `position: fixed; visibility: hidden; width: ${layout.width}px; height: ${layout.height}px`;
    // Lines scale with the picture only in a static plot, but a static scene has its labels at half their size.
    Plotly.newPlot(copy, data, layout, { staticPlot: !layout.scene, displayModeBar: false, typesetMath: false });
    if (lvq.hasLabels?.({ layout })) lvq.placeLabels(copy);
    const [below, ...above] = lvq.all(".main-svg", copy).map((svg) => svg.cloneNode(true));
    for (const svg of [below, ...above]) svg.setAttribute("viewBox", `0 0 ${layout.width} ${layout.height}`);
    const picture = Object.assign(document.createElement("div"), { className: "printed" });
    Object.assign(picture.style, { aspectRatio: layout.width / layout.height, maxWidth: `${(LARGEST_TYPE_PX * layout.width) / layout.font.size}px` });
    picture.append(below, ...(copy._fullLayout.scene ? [sceneOf(copy)] : []), ...above);
    // Plotly has steps left to run, which need the plot.
    setTimeout(() => Plotly.purge(copy));
    copy.remove();
    return picture;
  }

  function excuseFor({ card }) {
    const textContent = `${lvq.labelOf(card)}. Not computed yet: print with Ctrl+P (⌘P on a Mac), which waits for every plot.`;
    return Object.assign(document.createElement("p"), { className: "printed aside", textContent });
  }

  function clear() {
    lvq.all(".printed").forEach((picture) => picture.remove());
    opened.splice(0).forEach((part) => (part.open = false));
  }

  addEventListener("beforeprint", () => {
    clear();
    const known = (plot) => plot.figure && (!plot.outdated || plot.lasting);
    const isTable = (plot) => plot.figure.data[0]?.type === "table";
    const plots = [...lvq.plots.values()];
    plots.filter(known).filter(isTable).forEach(lvq.draw);
    for (const plot of plots.filter((plot) => !known(plot) || !isTable(plot))) {
      plot.element.before(known(plot) ? pictureOf(plot) : excuseFor(plot));
    }
    for (const { style } of lvq.all(".swatch")) style.setProperty("--on-paper", lightened(style.backgroundImage));
    opened = lvq.all(".panel details:not([open])");
    opened.forEach((part) => (part.open = true));
  });
  addEventListener("afterprint", clear);
  lvq.on("cursor", (value) => (cursor = value));

  // Prints once every figure has come. Stop, a failure or a second call prints what there is; leaving the page prints nothing.
  lvq.print = async () => {
    if (waiting) return waiting(true);
    const ready = new Promise((resolve) => (waiting = resolve));
    document.body.classList.add("printing");
    lvq.emit("printing", true);
    const wanted = await ready;
    waiting = null;
    document.body.classList.remove("printing");
    if (wanted) window.print();
    lvq.emit("printing", false);
  };

  const printIfDone = () => lvq.relay.idle() && !document.body.classList.contains("working") && waiting?.(true);
  lvq.on("settled", printIfDone);
  lvq.listen("click", "#stop", () => setTimeout(printIfDone));
  lvq.on("connection", (reached) => reached || waiting?.(true));
  lvq.on("navigate", () => waiting?.(false));
  addEventListener("keydown", (event) => {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || !lvq.plots.size) return;
    event.preventDefault();
    if (!event.repeat) lvq.print();
  });
})();
