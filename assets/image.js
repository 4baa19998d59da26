// A figure as SVG or PNG, at its size on paper and with its origin inside the file.
(() => {
  const SCREEN_DPI = 96;
  const PRINT_DPI = 300;

  // Labels find their places in a drawn plot, so a figure that has some is first drawn out of sight.
  async function withLabelsPlaced(figure) {
    const element = document.body.appendChild(document.createElement("div"));
    Object.assign(element.style, { position: "fixed", visibility: "hidden" });
    try {
      await Plotly.newPlot(element, structuredClone({ ...figure, config: { staticPlot: true, typesetMath: false } }));
      await lvq.placeLabels(element);
      return { ...figure, layout: { ...figure.layout, annotations: element.layout.annotations } };
    } finally {
      Plotly.purge(element);
      element.remove();
    }
  }

  async function rendered(figure, format, scale = 1) {
    const { width, height } = figure.layout;
    const placed = lvq.hasLabels(figure) ? await withLabelsPlaced(figure) : figure;
    return Plotly.toImage({ ...placed, config: { typesetMath: false } }, { format, width, height, scale, imageDataOnly: true });
  }

  function crc32(bytes) {
    let crc = ~0;
    for (const byte of bytes) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
  }

  const bigEndian = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255);
  const ascii = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));

  function chunk(type, data) {
    const body = [...ascii(type), ...data];
    return Uint8Array.from([...bigEndian(data.length), ...body, ...bigEndian(crc32(body))]);
  }

  lvq.image = {
    async svg(figure, origin) {
      const svg = new DOMParser().parseFromString(await rendered(figure, "svg"), "image/svg+xml").documentElement;
      for (const side of ["width", "height"]) svg.setAttribute(side, `${((figure.layout[side] * 25.4) / SCREEN_DPI).toFixed(1)}mm`);
      svg.prepend(Object.assign(document.createElementNS(svg.namespaceURI, "metadata"), { textContent: origin }));
      return new XMLSerializer().serializeToString(svg);
    },

    async png(figure, origin) {
      const HEADER = 33;
      const bytes = ascii(atob(await rendered(figure, "png", PRINT_DPI / SCREEN_DPI)));
      const perMetre = bigEndian(Math.round(PRINT_DPI / 0.0254));
      const added = [chunk("pHYs", [...perMetre, ...perMetre, 1]), chunk("tEXt", ascii(`Description\0${origin}`))];
      return new Blob([bytes.subarray(0, HEADER), ...added, bytes.subarray(HEADER)]);
    },
  };
})();
