// Moves a figure's labels clear of its curves and of each other, which takes the size at which it is drawn.
// `figures/labels.py` says what the three kinds are. A label that has no clear place is left out.
(() => {
  const CELL = 2;
  const LINE_HEIGHT = 1.3;
  const SMALLEST_PX = 8;
  const AROUND = [[1, 1], [-1, -1], [1, -1], [-1, 1], [0, 1], [0, -1], [1, 0], [-1, 0]];
  const ruler = document.createElement("canvas").getContext("2d");
  const steps = (from, to, step) => Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);
  const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

  // Which parts of the plot's area are taken. A box is given by its centre and its size, in pixels.
  class Area {
    constructor(width, height) {
      Object.assign(this, { width, height, rows: steps(0, height, CELL).map(() => new Uint8Array(width / CELL + 1)) });
    }

    cells({ x, y, width, height }) {
      const [left, right, top, bottom] = [x - width / 2, x + width / 2, y - height / 2, y + height / 2].map((edge) => Math.floor(edge / CELL));
      return this.rows.slice(Math.max(top, 0), Math.max(bottom + 1, 0)).map((row) => row.subarray(Math.max(left, 0), Math.max(right + 1, 0)));
    }

    take(box) {
      for (const row of this.cells(box)) row.fill(1);
    }

    takeLine(from, to, width) {
      // A line may run far beyond the area, so only the part inside is walked.
      let [begin, end] = [0, 1];
      for (const [name, size] of [["x", this.width], ["y", this.height]]) {
        const shares = [0, size].map((edge) => (edge - from[name]) / (to[name] - from[name] || 1e-9));
        [begin, end] = [Math.max(begin, Math.min(...shares)), Math.min(end, Math.max(...shares))];
      }
      if (!(begin <= end)) return;
      for (const share of [...steps(begin, end, CELL / (distance(from, to) || CELL)), end]) {
        this.take({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y), width, height: width });
      }
    }

    holds({ x, y, width = 0, height = 0 }) {
      return x >= width / 2 && x + width / 2 <= this.width && y >= height / 2 && y + height / 2 <= this.height;
    }

    isClear(box) {
      return this.holds(box) && !this.cells(box).some((row) => row.includes(1));
    }
  }

  // The whole text and then what stands before its colon, each in one line and then in up to `most`.
  function wordings({ text, font }, family, most) {
    ruler.font = `${font.weight ?? 400} ${font.size}px ${font.family ?? family}`;
    const widthOf = (line) => ruler.measureText(line.replace(/<.*?>/g, "")).width;
    function wrapped(whole, count) {
      const [lines, room] = [[], widthOf(whole) * (1 / count + 0.12)];
      for (const word of whole.split(" ")) {
        if (lines.length && widthOf(`${lines.at(-1)} ${word}`) <= room) lines.push(`${lines.pop()} ${word}`);
        else lines.push(word);
      }
      return { text: lines.join("<br>"), font, width: Math.max(...lines.map(widthOf)) + 4, height: lines.length * LINE_HEIGHT * font.size };
    }
    const ways = [text, text.split(": ")[0]].flatMap((whole) => steps(1, most, 1).map((count) => wrapped(whole, count)));
    return [...new Map(ways.map((way) => [way.text, way])).values()];
  }

  function* around(point, wording, gaps) {
    for (const gap of gaps) {
      for (const [across, down] of AROUND) {
        const reach = across && down ? 0.7 * gap : gap;
        yield { ...wording, x: point.x + across * (reach + wording.width / 2), y: point.y + down * (reach + wording.height / 2) };
      }
    }
  }

  function* pointingAt(tips, ways) {
    for (const gap of [1.2, 2.4, 4]) {
      for (const wording of ways) for (const tip of tips) for (const box of around(tip, wording, [gap * wording.font.size])) yield { ...box, tip };
    }
  }

  function pointsWithin({ at, area }, isInside) {
    const grid = steps(0, area.width, area.width / 80).flatMap((x) => steps(0, area.height, 4).map((y) => ({ x, y })));
    return [at, ...grid].filter((point) => area.holds(point) && isInside(point)).sort((one, other) => distance(one, at) - distance(other, at));
  }

  // For each kind: the `boxes` that a label might take, best first, and the `tips` at which it might point from further off.
  const KINDS = {
    beside: (note, { at }) => ({
      tips: [at],
      boxes: ([wording]) => around(at, wording, [0.5, 0.8, 1.1].map((gap) => gap * note.font.size)),
    }),

    upright: (note, { at, area }) => ({
      tips: steps(note.font.size, area.height, note.font.size).map((y) => ({ x: at.x, y })),
      *boxes(ways) {
        for (const { width, height, ...wording } of ways) {
          for (const y of steps(width / 2, area.height, 2 * CELL)) {
            for (const side of note.xanchor === "left" ? [1, -1] : [-1, 1]) {
              yield { ...wording, textangle: -90, x: at.x + side * (height / 2 + 2 * CELL), y, width: height, height: width };
            }
          }
        }
      },
    }),

    within(note, setting) {
      const isInside = ({ x, y }) => ruler.isPointInPath(setting.regions.get(note.text), x, y);
      const points = pointsWithin(setting, isInside);
      return {
        tips: points.filter((_, index) => index % Math.ceil(points.length / 20) === 0),
        boxes: (ways) => ways.flatMap((wording) => points.map((point) => ({ ...wording, ...point }))),
        allows: ({ x, y, width, height }) => AROUND.every(([across, down]) => isInside({ x: x + (across * width) / 2, y: y + (down * height) / 2 })),
      };
    },
  };

  // Lines and markers take room. Clouds of examples, which have no hover label, do not.
  function survey(element) {
    const { xaxis, yaxis, font } = element._fullLayout;
    const [area, regions] = [new Area(xaxis._length, yaxis._length), new Map()];
    for (const trace of element._fullData.filter(({ type, visible }) => type === "scatter" && visible === true)) {
      const points = Array.from(trace.x, (x, index) => ({ x: xaxis.c2p(x), y: yaxis.c2p(trace.y[index]) }));
      const isKnown = (point) => Number.isFinite(point?.x + point?.y);
      const outline = new Path2D();
      points.forEach((point, index) => {
        if (!isKnown(point)) return;
        const joined = isKnown(points[index - 1]);
        if (trace.fill === "toself") return outline[joined ? "lineTo" : "moveTo"](point.x, point.y);
        if (joined && trace.mode.includes("lines")) area.takeLine(points[index - 1], point, trace.line.width + 1);
        if (trace.mode.includes("markers") && (trace.hoverinfo !== "skip" || points.length < 9)) area.take({ ...point, width: trace.marker.size, height: trace.marker.size });
      });
      regions.set(trace.name, outline);
    }
    const frame = element.getBoundingClientRect();
    for (const drawn of element.querySelectorAll(".annotation")) {
      if (element.layout.annotations[drawn.dataset.index].name in KINDS) continue;
      const { x, y, width, height } = drawn.getBoundingClientRect();
      area.take({ x: x + width / 2 - frame.x - xaxis._offset, y: y + height / 2 - frame.y - yaxis._offset, width, height });
    }
    return { area, regions, family: font.family, paper: element._fullLayout.paper_bgcolor };
  }

  // Tries at a label's box: in its own place, with a pointer, and without its number. Each is made in smaller type too.
  function tries(note, element, setting) {
    const [{ xaxis, yaxis }, { area, family }] = [element._fullLayout, setting];
    const at = { x: xaxis.r2p(note.x), y: note.yref === "y" ? yaxis.r2p(note.y) : 0 };
    if (note.name !== "within" && !area.holds(at)) return [];
    const { tips, boxes, allows = () => true } = KINDS[note.name](note, { ...setting, at });
    const sizes = new Set((note.name === "beside" ? [1] : [1, 0.85, 0.7]).map((share) => Math.max(share * note.font.size, Math.min(note.font.size, SMALLEST_PX))));
    function first(text, most, candidates, isAllowed = () => true) {
      for (const size of sizes) {
        const ways = wordings({ text, font: { ...note.font, size } }, family, most);
        for (const box of candidates(ways)) if (area.isClear(box) && isAllowed(box)) return box;
      }
    }
    return [
      () => first(note.text, note.name === "within" ? 4 : 1, boxes, allows),
      () => first(note.text, 3, (ways) => pointingAt(tips, ways)),
      () => note.name === "upright" && first(note.text.replace(/ \d.*/, ""), 1, boxes),
    ];
  }

  function inBox(note, box, { area, paper }) {
    const { text, font, textangle = 0, tip } = box;
    const { x, y } = tip ?? box;
    const pointer = { showarrow: true, ax: box.x - x, ay: box.y - y, arrowhead: 0, arrowwidth: 0.8, arrowcolor: font.color };
    // A name outside its region must not be taken for that of the region in which it lies.
    if (note.name === "within") Object.assign(pointer, { arrowhead: 6, bgcolor: paper });
    return {
      text, font, textangle, visible: true, borderpad: 0, xanchor: "center", yanchor: "middle", xshift: 0, yshift: 0,
      xref: "paper", yref: "paper", x: x / area.width, y: 1 - y / area.height, ...(tip && pointer),
    };
  }

  lvq.hasLabels = (figure) => figure.layout.annotations?.some(({ name }) => name in KINDS);

  // On an element in which Plotly has just drawn a figure.
  lvq.placeLabels = (element) => {
    const [setting, given] = [survey(element), element.layout.annotations];
    const labels = given.filter(({ name }) => name in KINDS).map((note) => ({ note, tries: tries(note, element, setting) }));
    const placed = new Map();
    // No label with a pointer takes the room of one that needs none.
    for (const turn of [0, 1, 2]) {
      for (const { note, tries } of labels.filter(({ note }) => !placed.has(note))) {
        const box = tries[turn]?.();
        if (!box) continue;
        setting.area.take(box);
        if (box.tip) setting.area.takeLine(box.tip, box, 1);
        placed.set(note, inBox(note, box, setting));
      }
    }
    // Told key by key, Plotly redraws the labels alone. It writes into them, so it gets copies.
    element.layout.annotations = structuredClone(given);
    const changes = labels.flatMap(({ note }) => {
      const entries = Object.entries(placed.get(note) ?? { visible: false });
      return entries.map(([key, value]) => [`annotations[${given.indexOf(note)}].${key}`, value]);
    });
    return Plotly.relayout(element, Object.fromEntries(changes));
  };

  lvq.on("drawn", ({ element, figure }) => lvq.hasLabels(figure) && lvq.placeLabels(element));
})();
