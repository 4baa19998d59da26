// Says what went wrong: a lost connection, a damaged link, a value that is not allowed.
// It also says what else an edit changed, and that a page waits for its kernels.
(() => {
  const notices = { connection: "", waiting: "", link: "", edit: "", note: "" };
  let noted = null; // the key of the edit that the note is about

  function say(changes) {
    Object.assign(notices, changes);
    const text = Object.values(notices).filter(Boolean).join("\n");
    const element = document.getElementById("notice-text");
    document.getElementById("notice").hidden = !text;
    document.getElementById("notice").classList.toggle("calm", !notices.connection && !notices.link && !notices.edit);
    document.getElementById("dismiss").hidden = Boolean(notices.connection) || text === notices.waiting;
    document.body.classList.toggle("offline", Boolean(notices.connection));
    // An underscore in the name of a file is no subscript.
    element.classList.toggle("plain", !/\bv_\w+\b(?!\.\w)/.test(text));
    lvq.write(element, text);
  }

  function nameOf(key) {
    const input = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    return (input?.ariaLabel ?? input?.labels?.[0]?.textContent ?? input?.textContent ?? "").replace(", typed", "");
  }

  lvq.on("connection", (reached) => {
    say({ connection: reached ? "" : "The server cannot be reached, so the plots are out of date. Your changes are kept; trying again…" });
  });
  lvq.on("compiling", (waits) => {
    document.getElementById("compiling").hidden = !waits;
    document.body.classList.toggle("compiling", waits);
  });
  lvq.on("failure", (edit) => say({ edit }));
  lvq.on("waiting", (waiting) => waiting !== notices.waiting && say({ waiting }));
  lvq.on("note", (note) => say({ note }));
  lvq.on("notice", (link) => say({ link }));
  lvq.on("navigate", () => say({ link: "", edit: "", note: "" }));
  lvq.on("reply", ({ faults, refused, notes, edits }) => {
    const refusals = Object.entries(refused).map(([key, problem]) => `${[nameOf(key), problem].filter(Boolean).join(": ")}.`);
    const more = faults.length > 3 ? ` (and ${faults.length - 3} more)` : "";
    if (faults.length) say({ link: `This link is damaged, and was opened as far as possible: ${faults.slice(0, 3).join("; ")}${more}.` });
    else if (edits.length) say({ link: "" });
    say({ edit: refusals.join("\n") });
    // A note outlasts the rest of the drag that caused it.
    const last = edits.at(-1);
    if (notes.length || (last && (last.action || last.key !== noted))) say({ note: notes.join("\n") });
    if (notes.length) noted = last?.key;
  });
  // Dash cannot fetch the page's layout from a sandboxed frame unless the server allows that, and would say nothing of use.
  if (origin === "null" && location.protocol.startsWith("http") && !document.documentElement.matches(".saved")) {
    const words = "This frame is sandboxed. Add allow-same-origin to it, or list this site in the server's LVQDASH_EMBED_ORIGINS.";
    fetch(location.pathname, { method: "HEAD" }).catch(() => {
      document.getElementById("react-entry-point").hidden = true;
      document.body.append(words);
    });
  }
  lvq.listen("click", "#dismiss", () => {
    say({ link: "", edit: "", note: "" });
    lvq.relay.dropRefused();
  });
})();
