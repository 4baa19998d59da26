// Stands in for the server in a saved file: it answers each request with the nearest state that was computed beforehand.
(() => {
  const READER_KEYS = { asked: "", step: "", cursor: "", guess: "", typed: "", hide: "", start: "", reading: "" };
  let contents = null; // the title, and for each scene the values of its working controls
  let blocks = null;

  const stateOf = (link) => lvq.withView(link, READER_KEYS);

  function unpacked(block) {
    const bytes = Uint8Array.from(atob(block.textContent), (character) => character.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }

  // A block's first line lists the arrays, which its replies name by their number.
  async function parsed(block) {
    const [listed, record] = (await unpacked(block)).split("\n");
    const arrays = JSON.parse(listed);
    return JSON.parse(record.replace(/"bdata":(\d+)/g, (_, index) => `"bdata":"${arrays[index]}"`));
  }

  // A large state fills several blocks.
  async function read(scene, at) {
    const parts = await Promise.all(blocks.filter(({ dataset }) => dataset.state === [scene, ...at].join(" ")).map(parsed));
    const joined = (name) => Object.assign({}, ...parts.map((part) => part[name]));
    return { replies: joined("replies"), slots: joined("slots") };
  }

  // The scene of a link, and the index of each working control's value; a state that is not here is its scene's first.
  function locate(link) {
    const keys = new URLSearchParams(link);
    // A link from another copy of the lesson may name a question that has moved, or that is not here.
    const asked = keys.has("view.reading") ? null : keys.get("view.asked");
    const asking = asked && blocks.find(({ dataset }) => new URLSearchParams(dataset.link).get("view.asked") === asked);
    const scene = [keys.get("view.reading"), asking?.dataset.state.split(" ")[0], keys.get("view.step"), "1"].find((name) => Object.hasOwn(contents.scenes, name));
    const axes = Object.entries(contents.scenes[scene]);
    const state = asked && !asking ? null : stateOf(link);
    const indices = (block) => block.dataset.state.split(" ").slice(1).map(Number);
    const inScene = (block) => block.dataset.state.split(" ")[0] === scene && indices(block).every((index, n) => index < axes[n][1].length);
    const found = blocks.find((block) => block.state === state && inScene(block));
    const missing = !found && keys.has("clusters.0.p") && !keys.has("view.reading");
    return { scene, axes, at: found ? indices(found) : axes.map(() => 0), missing, isOutdated: Boolean(asked && !asking) };
  }

  function nearest(values, given) {
    const exact = values.findIndex((value) => String(value) === String(given));
    if (exact >= 0) return exact;
    if (/^(∞|inf)/i.test(given)) return values.indexOf(null);
    const number = Number(String(given).trim().replace(",", ".").replace("−", "-") || NaN);
    const distances = values.map((value) => (value === null ? Infinity : Math.abs(value - number)));
    return distances.indexOf(Math.min(...distances));
  }

  async function answer({ link, edits, shapes, dialog, dark, compact, projector }) {
    const { scene, axes, at, missing, isOutdated } = locate(link);
    const keys = new URLSearchParams(link);
    const given = isOutdated ? { guess: null, typed: null } : { guess: keys.get("view.guess"), typed: keys.get("view.typed") };
    const [notes, refused] = [[], {}];
    if (isOutdated && keys.has("view.guess")) notes.push("This file does not have the question in that link, so its answer is not shown.");
    else if (missing) notes.push("This file does not hold the state in that link, and shows its first.");
    let hidden = keys.get("view.hide") === "true";
    for (const [key, value] of edits) {
      const which = axes.findIndex(([name]) => name === key);
      const index = which < 0 ? -1 : nearest(axes[which][1], value);
      if (key in given) given[key] = String(value);
      else if (key === "view.hide") hidden = false;
      else if (key === "reset") at.fill(0);
      else if (which < 0) notes.push("That needs the dashboard; this is a saved page.");
      else if (index < 0) refused[key] = "must be a number";
      else {
        at[which] = index;
        if (String(axes[which][1][index]) !== String(value).replace(",", ".")) notes.push("This is the nearest value that the file holds.");
      }
    }
    const look = `${dark ? "dark" : "light"} ${compact ? "compact" : projector ? "projector" : "wide"}`;
    const { replies, slots } = await read(scene, at);
    const revealed = keys.has("view.lesson") ? given.guess : !hidden;
    const reply = (revealed && replies[`revealed ${look}`]) || replies[look];
    const rebuilt = shapes.page !== reply.shapes.page;
    const changed = Object.entries(reply.shapes).filter(([name, mark]) => rebuilt || shapes[name] !== mark);
    lvq.working = contents.scenes[scene];
    return Object.assign(reply, {
      link: keys.get("view.reading") === scene ? link : lvq.withView(reply.link, given),
      title: contents.title,
      slots: Object.fromEntries(changed.map(([name, mark]) => [name, slots[name + mark]])),
      notes: [...new Set(notes)],
      refused: { ...reply.refused, ...refused },
      dialog: dialog && { problem: "this is a saved page, and that needs the dashboard" },
    });
  }

  lvq.relay.call = answer;
  lvq.address = (path, link) => `${location.href.split("#")[0]}#${link}`;

  addEventListener("DOMContentLoaded", async () => {
    const [page, listed] = ["page", "contents"].map((id) => document.getElementById(id));
    if (!listed) return page.append("This file is cut short. Download or save it again.");
    contents = JSON.parse(listed.textContent);
    blocks = lvq.all("[data-state]").map((block) => Object.assign(block, { state: stateOf(block.dataset.link) }));
    const textContent = await unpacked(document.querySelector("[data-library]"));
    document.head.append(Object.assign(document.createElement("script"), { textContent }));
    document.querySelector("header h1").after(Object.assign(document.createElement("p"), { textContent: `Saved from version ${contents.version}` }));
    if (!location.hash) history.replaceState(null, "", `#${blocks[0].dataset.link}`);
    lvq.emit("start");
  });
})();
