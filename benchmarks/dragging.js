// The two timings of a drag that `page.repaint` runs in the browser. They need tests/probe.js.
(() => {
  const nextFrame = () => new Promise((done) => requestAnimationFrame(done));
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const visiblePlots = () => [...window.probe.plots.values()].filter((plot) => plot.isVisible);
  const picture = () => visiblePlots().map(({ element }) => element.querySelector(".cartesianlayer").innerHTML);

  function nudge(slider, steps) {
    slider.value = Number(slider.value) + steps * Number(slider.step);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function pickUp(key) {
    const slider = document.getElementById(`range-${key}`);
    slider.dispatchEvent(new Event("pointerdown", { bubbles: true }));
    return slider;
  }

  /** Return the milliseconds of a bare `Plotly.react` from some figures to others, with the frame that paints it. */
  async function timeReact(before, after) {
    const react = (figures) => {
      for (const [index, { element, shown }] of visiblePlots().entries()) {
        const { width, height } = shown.layout;
        window.Plotly.react(element, figures[index].data, { ...figures[index].layout, width, height });
      }
    };
    react(before);
    await painted();
    await painted();
    const began = performance.now();
    react(after);
    await painted();
    return performance.now() - began;
  }

  /** Return the milliseconds from one move of a slider to the painted frame, and those of a bare `Plotly.react`. */
  async function timeStep(key) {
    const figures = () => visiblePlots().map((plot) => structuredClone(window.probe.compose(plot.figure, plot)));
    const [before, oldPicture] = [figures(), String(picture())];
    const slider = pickUp(key);
    const answered = new Promise((done) => window.probe.on("reply", done));
    await painted();
    const began = performance.now();
    nudge(slider, 1);
    await answered;
    await painted();
    const whole = performance.now() - began;
    if (String(picture()) === oldPicture) throw new Error("The frame that was timed has the old plots.");

    await painted();
    const bare = await timeReact(before, figures());
    dispatchEvent(new Event("pointerup"));
    return [whole, bare];
  }

  /** Move a slider to and fro before every frame, and return how many frames a second show new plots. */
  async function countFrames(key, seconds) {
    let isNew = false;
    const changes = new MutationObserver(() => {
      isNew = true;
    });
    for (const { element } of visiblePlots()) changes.observe(element, { subtree: true, attributeFilter: ["d"] });
    const slider = pickUp(key);
    const began = performance.now();
    let frames = 0;
    for (let move = 0; performance.now() - began < 1000 * seconds; move++) {
      await nextFrame();
      if (isNew) frames++;
      isNew = false;
      nudge(slider, move % 80 < 40 ? 1 : -1);
    }
    changes.disconnect();
    dispatchEvent(new Event("pointerup"));
    return frames / seconds;
  }

  window.dragging = { timeStep, countFrames };
})();
