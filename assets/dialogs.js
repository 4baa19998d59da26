// What the dialogs share: opening and closing, copying, and asking the server for a handout.
(() => {
  let wishes = [];

  // A wish goes with each request until it is granted, which may have to wait for long work.
  lvq.wish = (wish) =>
    new Promise((resolve, reject) => {
      wishes.push({ wish, resolve, reject });
      lvq.relay.refresh();
    });

  lvq.on("request", ({ request }) => (request.wish = wishes[0]?.wish));
  lvq.on("reply", ({ handout, request }) => {
    if (!handout || request.wish !== wishes[0]?.wish) return;
    const { resolve, reject } = wishes.shift();
    if (handout.problem) reject(new Error(handout.problem));
    else resolve(handout);
    if (wishes.length) queueMicrotask(() => lvq.relay.refresh());
  });
  lvq.on("failure", (problem) => wishes.splice(0).forEach(({ reject }) => reject(new Error(problem))));
  lvq.on("navigate", () => (wishes = []));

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
    dialog.classList.toggle("busy", wishes.length > 0);
  };

  lvq.listen("click", "[data-dialog]", ({ dataset: { dialog } }) => {
    if (!lvq.here()) return;
    document.getElementById(dialog).showModal();
    lvq.emit(dialog);
  });
  lvq.listen("click", "dialog .close", (button) => button.closest("dialog").close());

  lvq.listen("click", "[data-copy]", async (button) => {
    const box = document.getElementById(button.dataset.copy);
    box.select();
    // A page served over plain HTTP has no clipboard.
    const copied = await (navigator.clipboard?.writeText(box.value) ?? Promise.reject()).then(() => true, () => document.execCommand("copy"));
    button.textContent = copied ? "Copied" : "Press Ctrl+C";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
})();
