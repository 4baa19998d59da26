// Play, pause and scrub: one cursor in time across all plots, moved without the server.
(() => {
  const PLAY_MS = 7000;
  let timeline = null;
  let playing = null;
  let arriving = true;
  lvq.cursor = null; // null follows the end of the run

  const element = (id) => document.getElementById(id);
  const end = () => timeline.times.at(-1);
  const now = () => Math.min(lvq.cursor ?? Infinity, end());

  // The scrubber runs along the time axis, be that linear or logarithmic.
  const logarithmic = () => timeline.log && timeline.times.length > 2;
  const timeAt = (share) => (logarithmic() ? timeline.times[1] * (end() / timeline.times[1]) ** share : share * end());
  function shareOf(time) {
    if (!logarithmic()) return end() ? time / end() : 1;
    return Math.max(0, Math.log(time / timeline.times[1]) / Math.log(end() / timeline.times[1]));
  }

  // The last frame not after the cursor, and a reader of a column of frames, interpolated to the cursor.
  // There is none at the end of the run, which is the moment that the server has drawn.
  // The frames are at the run's times, unless others are given.
  lvq.moment = (times) => (timeline && now() < end() ? moment(times) : null);
  function moment(times = timeline.times) {
    const next = times.findIndex((time) => time > now());
    const index = next < 0 ? times.length - 1 : Math.max(next - 1, 0);
    const share = next <= 0 ? 0 : (now() - times[index]) / (times[next] - times[index]);
    const read = (frames, column = 0) => {
      const width = frames.length / times.length;
      const value = frames[index * width + column];
      return share ? value + share * (frames[next * width + column] - value) : value;
    };
    return { index, read };
  }

  function showTime() {
    const { time_symbol: time, value_symbol: value } = timeline;
    const reached = value ? `   ${value} = ${moment().read(timeline.values).toPrecision(3).replace("-", "−")}` : "";
    const words = `${time} = ${lvq.figures(now(), 3)}${reached}`;
    element("scrub").value = 1000 * shareOf(now());
    element("scrub").ariaValueText = element("readout").textContent = words;
    lvq.fill(element("scrub"));
    lvq.emit("cursor", lvq.cursor === null ? null : now());
  }

  function seek(share) {
    lvq.cursor = share >= 1 ? null : timeAt(share);
    showTime();
    for (const plot of lvq.plots.values()) if (plot.figure?.layout.meta.motion || plot.figure?.layout.meta.projection) lvq.redraw(plot);
  }

  function setPlaying(state) {
    playing = state;
    element("play")?.classList.toggle("playing", Boolean(state));
    element("play")?.setAttribute("aria-label", state ? "Pause" : "Play");
  }

  function pause() {
    setPlaying(null);
    lvq.emit("cursor-rest");
  }

  function play() {
    const run = { began: performance.now() - PLAY_MS * (now() < end() ? shareOf(now()) : 0) };
    setPlaying(run);
    (function step() {
      if (playing !== run) return;
      const share = (performance.now() - run.began) / PLAY_MS;
      seek(share);
      if (share >= 1) pause();
      else requestAnimationFrame(step);
    })();
  }

  lvq.listen("click", "#play", () => timeline && (playing ? pause() : play()));
  lvq.listen("input", "#scrub", (scrub) => {
    setPlaying(null);
    if (timeline) seek(scrub.value / 1000);
  });
  lvq.listen("change", "#scrub", pause);

  function cursorIn(link) {
    const cursor = Number(/(?:^|&)view\.cursor=([^&]+)/.exec(link)?.[1]);
    return cursor >= 0 ? cursor : null;
  }

  lvq.on("navigate", (link) => {
    setPlaying(null);
    [lvq.cursor, arriving] = [cursorIn(link), true];
    if (timeline) lvq.plots.forEach(lvq.redraw);
  });
  lvq.on("reply", ({ timeline: given, cursor, link, edits }) => {
    // A lesson may say where its step begins.
    if (arriving) lvq.cursor ??= cursor;
    arriving = false;
    timeline = given && { ...given, times: lvq.unpack(given.times), values: lvq.unpack(given.values) };
    if (!timeline) {
      lvq.cursor = null;
      return setPlaying(null);
    }
    if (!edits.some(({ key }) => key === "preset" || key === "reset")) return showTime();
    // A task or a step begins again at its own moment.
    setPlaying(null);
    seek(shareOf(cursorIn(link) ?? cursor ?? end()));
  });
})();
