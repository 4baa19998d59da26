// Long work: holds each job's progress, and asks for the next part whenever the controls are at rest.
(() => {
  const REST_MS = 150;
  let jobs = {};
  let pending = null;
  let path = null;
  let subject = null; // names the work that the page asks for
  const stops = new Map(); // for each page, the subject at which Stop was pressed
  let stopped = false;
  let ending = null; // the switch that Stop turns off, for work whose result so far is to be kept
  let due = false;
  let patience = 0; // grows while the server is busy with the work of others
  let timer = null;

  function show() {
    document.body.classList.toggle("working", Boolean(pending) && !stopped);
    const progress = document.getElementById("progress");
    if (!progress) return;
    progress.hidden = !pending;
    if (!pending) return;
    document.getElementById("progress-label").textContent = stopped ? "Stopped" : pending.label;
    document.getElementById("progress-bar").value = pending.share;
    document.getElementById("stop").textContent = stopped ? "Resume" : "Stop";
  }

  function proceed(delay) {
    clearTimeout(timer);
    show();
    if (!pending || stopped) return;
    timer = setTimeout(() => {
      due = true;
      lvq.relay.refresh();
    }, delay);
  }

  lvq.on("request", ({ request, edited }) => {
    Object.assign(request, { work: jobs, advance: due && !edited && !stopped, stopped });
    due = false;
    clearTimeout(timer);
  });
  lvq.on("reply", (reply) => {
    jobs = Object.fromEntries(Object.entries(reply.work).map(([name, held]) => [name, held ?? jobs[name]]));
    ({ pending, path, subject } = reply);
    ending = reply.values.stop;
    // Only an edit that asks for other work undoes a stop. A change of view does not, nor a visit to another page.
    if (stops.get(path) !== subject && reply.edits.length) stops.delete(path);
    stopped = stops.get(path) === subject;
    patience = reply.busy ? Math.min(2 * patience + REST_MS, 4000) : 0;
    if (lvq.relay.editing()) show();
    else proceed(reply.edits.length ? REST_MS : patience * (0.5 + Math.random()));
  });
  // A part whose kernel is not ready is still due. A request without it would succeed, and the waiting card would flicker.
  lvq.on("compiling", (waits) => (due ||= waits));
  lvq.on("failure", () => (jobs = {}));
  for (const topic of ["navigate", "failure"]) {
    lvq.on(topic, () => {
      [pending, stopped] = [null, false];
      proceed();
    });
  }
  lvq.listen("click", "#stop", () => {
    if (ending) return lvq.relay.edit(ending, false, true);
    stopped = !stopped;
    stops.set(path, stopped ? subject : null);
    proceed(0);
  });
})();
