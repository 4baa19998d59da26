// One example at a time: it appears, its winner is marked, the prototypes move, and the boundary follows.
// `Stepping` in figures/online/walkthrough.py draws the state after an example, and this plays the way there.
(() => {
  const DIMENSIONS = 2;
  // When each begins and ends, as shares of an example's time. What is left is for reading.
  const [APPEARING, WINNING, MOVING, FOLLOWING] = [[0, 0.12], [0.2, 0.32], [0.42, 0.62], [0.64, 0.82]];
  const GAP = [NaN, NaN];

  function progress([begin, end], share) {
    const linear = Math.min(Math.max((share - begin) / (end - begin), 0), 1);
    return linear * linear * (3 - 2 * linear);
  }

  const between = (from, to, share) => from.map((value, axis) => value + share * (to[axis] - value));
  const pointsOf = (packed, first, count) => Array.from({ length: count }, (_, i) => [...lvq.numbers(packed).slice(2 * (first + i), 2 * (first + i + 1))]);

  // The example at the cursor, counted from 1, and how much of its time has passed.
  function place(steps) {
    const position = Math.min((lvq.cursor ?? Infinity) * DIMENSIONS, steps.classes.length);
    const shown = Math.max(Math.ceil(position - 1e-9), 0);
    return { shown, share: position - shown + 1 };
  }

  function play(data, steps) {
    const { shown, share } = place(steps);
    const [last, K] = [Math.max(shown - 1, 0), steps.prototypes.length];
    const set = (trace, points) => Object.assign(data[trace], { x: points.map(([x]) => x), y: points.map(([, y]) => y) });
    const closeIn = (trace, phase) => (data[trace].marker = { ...data[trace].marker, size: data[trace].marker.size * (2.5 - 1.5 * progress(phase, share)) });
    const cut = ({ trace, cuts }, w, halfWidth = 0) => Object.assign(data[trace], lvq.outline(cuts, w, w.map(([x, y]) => x * x + y * y), halfWidth, steps.reach));
    function during(phase, paths = steps.paths, count = K) {
      const frame = (n) => pointsOf(paths, count * Math.min(n, lvq.numbers(paths).length / (2 * count) - 1), count);
      const after = frame(shown);
      return frame(last).map((before, S) => between(before, after[S], progress(phase, share)));
    }

    const [examples, before, w] = [pointsOf(steps.examples, 0, shown), pointsOf(steps.paths, K * last, K), during(MOVING)];
    steps.earlier.forEach((trace, index) => set(trace, examples.filter((_, n) => n < last && steps.classes[n] === index)));
    steps.newest.forEach((trace, index) => {
      set(trace, steps.classes[last] === index ? examples.slice(last) : []);
      closeIn(trace, APPEARING);
    });

    set(steps.winner, shown && share > WINNING[0] ? [w[steps.winners[last]]] : []);
    closeIn(steps.winner, WINNING);

    for (const [trace, sign] of [[steps.towards, 1], [steps.away, -1]]) {
      const moved = w.filter((_, S) => shown && share > MOVING[0] && lvq.numbers(steps.moves)[K * last + S] === sign);
      const ends = moved.map((point) => (sign > 0 ? [point, examples[last]] : [examples[last], point]));
      set(trace, ends.flatMap(([from, to]) => [from, between(from, to, 0.5), to, GAP]));
    }
    const passed = pointsOf(steps.paths, 0, K * shown);
    steps.prototypes.forEach(({ trail, move, dot }, S) => {
      set(trail, [...passed.filter((_, index) => index % K === S), w[S]]);
      set(move, [before[S], w[S]]);
      set(dot, [w[S]]);
    });

    const [halfWidth] = between([steps.half_widths[last]], [steps.half_widths[shown]], progress(FOLLOWING, share));
    cut(steps.former, before);
    for (const each of steps.following) cut(each, during(FOLLOWING), halfWidth);
    for (const pin of steps.pins) {
      set(pin.rings, during(MOVING, pin.paths, pin.K));
      cut(pin.boundary, during(FOLLOWING, pin.paths, pin.K));
    }
  }

  const inLines = (said) => [said.slice(0, 2).join(" "), ...said.slice(2)].join("<br>");

  function captionOf(steps) {
    const { shown, share } = place(steps);
    const said = steps.sentences[shown].filter((_, index) => share > [APPEARING, WINNING, MOVING][index][0]);
    return inLines(said);
  }

  lvq.on("compose", ({ figure: { layout }, shown }) => {
    const { walkthrough: steps } = layout.meta;
    if (!steps || lvq.cursor === null) return;
    play(shown.data, steps);
    const texts = { caption: captionOf(steps), aside: steps.asides[place(steps).shown] };
    shown.layout.annotations = shown.layout.annotations.map((note) => ({ ...note, text: texts[note.name] ?? note.text }));
  });

  const plain = (markup) => markup.replaceAll("<br>", "\n").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

  // One size for all examples, at which the longest caption fits into the room above the plot.
  function fit(caption, texts, largest, room) {
    caption.textContent = plain(texts.reduce((longest, text) => (text.length > longest.length ? text : longest)));
    Object.assign(caption.style, { fontSize: `${largest}px`, whiteSpace: "pre-line" });
    for (let size = largest; caption.offsetHeight > room && size > 8; size *= 0.95) {
      Object.assign(caption.style, { fontSize: `${size}px`, whiteSpace: "normal" });
    }
  }

  // On the screen the caption is HTML, which wraps and is read aloud once the example is through.
  lvq.on("drawn", (plot) => {
    const { annotations, meta, margin } = plot.element.layout;
    const note = annotations?.find(({ name }) => name === "caption");
    if (!note) return plot.caption?.replaceChildren();
    plot.caption ??= plot.overlay.appendChild(Object.assign(document.createElement("p"), { className: "caption", role: "status" }));
    if (plot.fitted?.figure !== plot.figure || plot.fitted.size !== plot.size) {
      plot.fitted = { figure: plot.figure, size: plot.size };
      fit(plot.caption, meta.walkthrough?.sentences.map(inLines) ?? [note.text], note.font.size, margin.t - 3);
    }
    plot.caption.ariaBusy = Boolean(meta.walkthrough) && place(meta.walkthrough).share < 1 - 1e-6;
    if (plot.caption.textContent !== plain(note.text)) plot.caption.textContent = plain(note.text);
  });
})();
