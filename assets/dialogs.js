// What the dialogs share: opening and closing, copying, and asking the server for something once.
(() => {
  let queue = [];

  // What is asked goes with each request until it is answered, which may have to wait for long work.
  lvq.ask = (asked) =>
    new Promise((resolve, reject) => {
      // A click goes ahead of an export that is waiting.
      queue[asked.kind === "point" ? "unshift" : "push"]({ asked, resolve, reject });
      lvq.relay.refresh();
    });

  lvq.on("request", ({ request }) => (request.dialog = queue[0]?.asked));
  lvq.on("reply", ({ dialog, request, busy }) => {
    if (!dialog || request.dialog !== queue[0]?.asked) return;
    const { resolve, reject } = queue.shift();
    if (dialog.problem) reject(new Error(dialog.problem));
    else resolve({ ...dialog, busy });
    if (queue.length) queueMicrotask(() => lvq.relay.refresh());
  });
  lvq.on("failure", (problem) => queue.splice(0).forEach(({ reject }) => reject(new Error(problem))));
  lvq.on("navigate", () => {
    queue = [];
    lvq.all("dialog[open]").forEach((dialog) => dialog.close());
  });

  // Runs a dialog's task, and shows what goes wrong in it.
  lvq.attempt = async (name, task) => {
    const [dialog, problem] = [name, `${name}-problem`].map((id) => document.getElementById(id));
    problem.textContent = "";
    dialog.classList.add("busy");
    try {
      await task();
    } catch ({ message }) {
      problem.textContent = `${message[0].toUpperCase()}${message.slice(1)}.`.replace(/\.+$/, ".");
    }
    dialog.classList.toggle("busy", queue.length > 0);
  };

  lvq.listen("click", "[data-dialog]", ({ dataset: { dialog } }) => {
    if (!lvq.here()) return;
    document.getElementById(dialog).showModal();
    lvq.emit(dialog);
  });
  lvq.listen("click", "dialog :is(.close, .done)", (button) => button.closest("dialog").close());

  lvq.listen("click", "[data-copy]", async (button) => {
    const box = document.getElementById(button.dataset.copy);
    box.select();
    // A page served over plain HTTP has no clipboard.
    const copied = await (navigator.clipboard?.writeText(box.value) ?? Promise.reject()).then(() => true, () => document.execCommand("copy"));
    button.textContent = copied ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
})();
