// Figures whose traces change with the player: see `frames` in figures/online/moment.py.
lvq.on("compose", ({ figure, shown }) => {
  const { frames } = figure.layout.meta;
  const now = frames && lvq.moment(lvq.numbers(frames.times));
  if (!now) return;
  for (const { trace, key, values, shape } of frames.changes) {
    const read = (length, first) => Array.from({ length }, (_, index) => now.read(lvq.numbers(values), first + index));
    const [rows, columns] = shape;
    shown.data[trace][key] = columns ? Array.from({ length: rows }, (_, row) => read(columns, row * columns)) : read(rows, 0);
  }
});
