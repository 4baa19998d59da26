// The planes at the cursor's moment: prototypes, pins, simulated runs and examples. The server draws the end of the run.
(() => {
  // As `outline` in figures/section.py, which has the reasoning.
  function outline(cuts, points, lengths, halfWidth, reach) {
    const corners = cuts.flatMap(({ sides, edge }) => {
      let shape = [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]];
      sides.forEach(([near, far, slack], index) => {
        const [a, b] = [0, 1].map((i) => 2 * (points[far][i] - points[near][i]));
        const excess = shape.map(([x, y]) => a * x + b * y + lengths[near] - lengths[far] - slack * halfWidth);
        shape = shape.flatMap((corner, i, all) => {
          const share = excess[i] / (excess[i] - excess.at(i - 1));
          const crossing = corner.map((value, axis) => value + share * (all.at(i - 1)[axis] - value));
          const crosses = excess.at(i - 1) <= 0 !== excess[i] <= 0;
          return [...(crosses ? [crossing] : []), ...(excess[i] <= 0 && !(edge && index === 0) ? [corner] : [])];
        });
      });
      return shape.length ? [...shape, shape[0], [NaN, NaN]] : [];
    });
    return { x: corners.map(([x]) => x), y: corners.map(([, y]) => y) };
  }

  const range = (length) => Array.from({ length }, (_, index) => index);
  const traceOf = (points) => ({ x: points.map(([x]) => x), y: points.map(([, y]) => y) });

  // Plotly's arrays are unpacked once for all the frames that are played.
  const unpacked = new WeakMap();
  const numbers = (packed) => unpacked.get(packed) ?? unpacked.set(packed, lvq.unpack(packed)).get(packed);
  Object.assign(lvq, { outline, numbers });

  function priorsNow({ times, values, shares }) {
    const scheduled = lvq.moment(times).read(values);
    return shares.map((share) => (share === null ? scheduled : share * (1 - scheduled)));
  }

  // Ends a whole path at this moment, and returns the point that it has reached.
  function shorten(trace, { index, read }) {
    const [x, y] = [numbers(trace.x), numbers(trace.y)];
    Object.assign(trace, { x: [...x.slice(0, index + 1), read(x)], y: [...y.slice(0, index + 1), read(y)] });
    return [read(x), read(y)];
  }

  function moveRun(data, motion) {
    const now = lvq.moment();
    const [frames, K] = [numbers(motion.frames), motion.prototypes.length];
    const points = range(K).map((S) => [now.read(frames, 2 * S), now.read(frames, 2 * S + 1)]);
    const lengths = range(K).map((S) => now.read(frames, 2 * K + S));
    motion.prototypes.forEach(({ trail, dot }, S) => {
      shorten(data[trail], now);
      Object.assign(data[dot], traceOf([points[S]]));
    });
    for (const { trace, cuts } of motion.cuts) {
      Object.assign(data[trace], outline(cuts, points, lengths, now.read(frames, 3 * K), motion.reach));
    }
    if (motion.best) {
      const [x0, y0, x1, y1] = numbers(motion.best.ends).slice(4 * now.index);
      Object.assign(data[motion.best.trace], { x: [x0, x1], y: [y0, y1] });
    }
  }

  function movePin(data, { times, lengths, trails, rings, boundary, cuts }, reach) {
    const now = times ? lvq.moment(numbers(times)) : lvq.moment();
    const points = trails.map((trail) => shorten(data[trail], now));
    Object.assign(data[rings], traceOf(points));
    Object.assign(data[boundary], outline(cuts, points, points.map((_, S) => now.read(numbers(lengths), S)), 0, reach));
  }

  function moveSimulated(data, { times, trails, measured, means }) {
    for (const trail of trails) shorten(data[trail], lvq.moment(numbers(times)));
    const count = measured.filter((time) => time <= lvq.cursor).length;
    for (const trace of means.map((mean) => data[mean])) {
      Object.assign(trace, { x: numbers(trace.x).slice(0, count), y: numbers(trace.y).slice(0, count) });
    }
  }

  // As `cluster_cloud` in figures/plane.py.
  function moveCloud(data, { priors, size, clusters }) {
    const shares = priorsNow(priors);
    for (const { trace } of clusters) Object.assign(data[trace], traceOf([]));
    clusters.forEach(({ trace, points }, sigma) => {
      const shown = numbers(points).slice(0, 2 * Math.ceil(shares[sigma] * size - 1e-9));
      shown.forEach((value, index) => data[trace]["xy"[index % 2]].push(value));
    });
  }

  lvq.on("compose", ({ figure, shown: { data } }) => {
    const { motion } = figure.layout.meta;
    if (!motion || !lvq.moment()) return;
    moveRun(data, motion);
    for (const pin of motion.pins) movePin(data, pin, motion.reach);
    if (motion.simulated) moveSimulated(data, motion.simulated);
    if (motion.cloud) moveCloud(data, motion.cloud);
  });

  // As `ExampleSample.under` in simulation/examples.py.
  function clustersNow({ priors, lots }) {
    let sum = 0;
    const bounds = priorsNow(priors).slice(0, -1).map((prior) => (sum += prior));
    return Array.from(numbers(lots), (lot) => bounds.filter((bound) => bound < lot).length);
  }

  // A sample of examples, whose priors may change, on a plane that may turn as the prototypes learn.
  lvq.on("compose", ({ figure, shown: { data } }) => {
    const { projection } = figure.layout.meta;
    if (!projection || !lvq.moment()) return;
    const { size, axes: turning, noise, centres, spreads, traces } = projection;
    const { read } = lvq.moment();
    const axes = [0, 1].map((axis) => range(size).map((i) => (turning ? read(numbers(turning), axis * size + i) : Number(i === axis))));
    for (const trace of traces) Object.assign(data[trace], traceOf([]));
    (projection.clusters ?? clustersNow(projection)).forEach((sigma, n) => {
      const example = centres[sigma].map((centre, i) => centre + spreads[sigma] * numbers(noise)[n * size + i]);
      axes.forEach((axis, which) => data[traces[sigma]]["xy"[which]].push(axis.reduce((sum, a, i) => sum + a * example[i], 0)));
    });
  });
})();
