// Plotly sizes a 3-D box by the plot's height alone, and cuts off the ticks and titles around it. This leaves them room.
lvq.on("compose", ({ figure, shown: { layout: { scene, font } } }) => {
  if (!scene) return;
  const element = [...lvq.plots.values()].find((plot) => plot.figure === figure)?.element;
  const { width = element?.clientWidth, height = element?.clientHeight } = figure.layout;
  // From the first camera, the box is 0.72 of the plot's height across, and 0.7 of it high.
  const words = 30 + 3.2 * font.size;
  const sizeWith = (sides) => Math.min((width - sides * words) / 0.72, (height - 1.3 * words) / 0.7);
  // Around a small box the ticks would run into each other, so it has fewer, or only two titles.
  const bare = sizeWith(1.9) < 17 * font.size;
  const size = Math.max(sizeWith(bare ? 1.25 : 1.9), 0.3 * height);
  for (const name of "xyz") {
    scene.aspectratio[name] *= size / height || 1;
    if (bare) scene[`${name}axis`].showticklabels = false;
  }
  if (bare) scene.zaxis.title.text = "";
  if (size > 24 * font.size) return;
  for (const key of ["tickvals", "ticktext"]) scene.zaxis[key] = scene.zaxis[key].filter((_, index, all) => !index || index === all.length - 1);
});
