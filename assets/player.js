// Play, pause, step and scrub: one cursor in time across all plots, moved without the server.
(() => {
  const PLAY_MS = 7000;
  const EXAMPLE_MS = { slow: 2400, fast: 240 };
  let timeline = null;
  let stepping = null; // {examples, end}, where single examples are shown
  let playing = null;
  let arriving = true;
  lvq.cursor = null; // null follows the end of the run

  const element = (id) => document.getElementById(id);
  const end = () => stepping?.end ?? timeline.times.at(-1);
  const now = () => Math.min(lvq.cursor ?? Infinity, end());

  // The scrubber runs along the time axis, be that linear or logarithmic.
  const logarithmic = () => !stepping && timeline.log && timeline.times.length > 2;
  const timeAt = (share) => (logarithmic() ? timeline.times[1] * (end() / timeline.times[1]) ** share : share * end());
  function shareOf(time) {
    if (!logarithmic()) return end() ? time / end() : 1;
    return Math.max(0, Math.log(time / timeline.times[1]) / Math.log(end() / timeline.times[1]));
  }

  // The example that is being shown, from 1. The cursor rests only at the end of one.
  const example = () => Math.max(Math.ceil(shareOf(now()) * stepping.examples - 1e-9), 0);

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
    const words = stepping ? `Example ${example()} of ${stepping.examples}` : `${time} = ${lvq.figures(now(), 3)}${reached}`;
    element("scrub").closest(".player").classList.toggle("stepping", Boolean(stepping));
    element("step-back").ariaDisabled = now() === 0;
    element("step-forward").ariaDisabled = now() === end();
    element("scrub").max = stepping?.examples ?? 1000;
    element("scrub").value = stepping ? example() : 1000 * shareOf(now());
    element("scrub").ariaValueText = element("readout").textContent = words;
    lvq.fill(element("scrub"));
    lvq.emit("cursor", lvq.cursor === null ? null : now());
  }

  function seek(share) {
    lvq.cursor = share >= 1 ? null : timeAt(share);
    showTime();
    for (const plot of lvq.plots.values()) if (["motion", "projection", "walkthrough", "frames"].some((key) => plot.figure?.layout.meta[key])) lvq.redraw(plot);
  }

  function setPlaying(state) {
    playing = state;
    element("play")?.classList.toggle("playing", Boolean(state?.endless));
    element("play")?.setAttribute("aria-label", state?.endless ? "Pause" : "Play");
  }

  function pause() {
    setPlaying(null);
    lvq.emit("cursor-rest");
  }

  const duration = () => (stepping ? stepping.examples * EXAMPLE_MS[element("fast")?.ariaPressed === "true" ? "fast" : "slow"] : PLAY_MS);

  // From one share of the run to another, or `endless`ly until it is paused.
  function play(from, to, endless) {
    const run = { endless };
    let [share, then] = [from, performance.now()];
    setPlaying(run);
    (function advance() {
      if (playing !== run) return;
      const time = performance.now();
      [share, then] = [Math.min(share + (time - then) / duration(), to), time];
      seek(share);
      if (share >= to) pause();
      else requestAnimationFrame(advance);
    })();
  }

  function restAt(number) {
    seek(Math.max(number, 0) / stepping.examples);
    pause();
  }

  // An example that is under way counts as shown, so quick presses each add one.
  function step(direction) {
    const [shown, { examples }] = [example(), stepping];
    if (direction < 0 || shown === examples || matchMedia("(prefers-reduced-motion: reduce)").matches) restAt(shown + direction);
    else play(shown / examples + 1e-6, (shown + 1) / examples, false);
  }

  lvq.listen("click", "#play", () => {
    if (!timeline) return;
    if (!playing?.endless) play(now() < end() ? shareOf(now()) : 0, 1, true);
    else if (stepping) restAt(example());
    else pause();
  });
  lvq.listen("click", "#step-back", () => stepping && step(-1));
  lvq.listen("click", "#step-forward", () => stepping && step(1));
  lvq.listen("click", "#fast", (fast) => (fast.ariaPressed = fast.ariaPressed !== "true"));
  lvq.listen("keydown", "body", (_, event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // Other controls have their own use for the arrow keys.
    const isFree = event.target.closest(".player") || !event.target.closest("input, select, textarea, dialog, .handle, .grip, .grid, .listing");
    if (!stepping || !direction || !isFree || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    step(direction);
  });
  lvq.listen("input", "#scrub", (scrub) => {
    setPlaying(null);
    if (timeline) seek(scrub.value / scrub.max);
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
  lvq.on("reply", ({ timeline: given, cursor, link, edits, values }) => {
    // A lesson may say where its step begins.
    if (arriving) lvq.cursor ??= cursor;
    const before = arriving ? undefined : stepping;
    arriving = false;
    stepping = given && values.player?.examples ? values.player : null;
    timeline = given && { ...given, times: lvq.unpack(given.times), values: lvq.unpack(given.values) };
    if (!timeline) {
      lvq.cursor = null;
      return setPlaying(null);
    }
    const edited = (...keys) => edits.some(({ key }) => keys.includes(key));
    if (edited("preset", "reset", "view.main")) {
      // A task or a step begins again at its own moment, and single examples with the first.
      setPlaying(null);
      seek(edited("view.main") ? Number(!stepping) : shareOf(cursorIn(link) ?? cursor ?? end()));
    }
    if (stepping?.end !== before?.end && (stepping || before)) setPlaying(null);
    if (stepping && !playing) seek(example() / stepping.examples);
    else showTime();
  });
})();
