// Which plot the reader is looking at, and bringing one into view.
(() => {
  let sought = null;
  let marked = false;

  // The share of a card's height that is in the window, below the top bar.
  function shareSeen(card) {
    const { top, bottom, height } = card.getBoundingClientRect();
    const covered = Math.max(document.querySelector("#app > header")?.getBoundingClientRect().bottom ?? 0, 0);
    return (Math.min(bottom, innerHeight) - Math.max(top, covered)) / height;
  }

  // The first that is nearly whole, or else the one that is cut least.
  lvq.plotInView = () => {
    const cards = lvq.all("[data-plot]");
    const shares = cards.map(shareSeen);
    const enough = Math.min(0.8, Math.max(...shares));
    return cards[shares.findIndex((share) => share >= enough)]?.dataset.plot ?? null;
  };

  // What arrives above the plot pushes it down, so it is followed until the work is done or the reader takes over.
  lvq.on("seek-plot", (name) => ([sought, marked] = [name, false]));
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (sought = null), { passive: true });
  lvq.on("settled", () => {
    const card = lvq.plots.get(sought)?.card;
    if (!card || !lvq.here()) return;
    card.scrollIntoView({ block: "nearest" });
    if (!marked) card.animate({ boxShadow: ["0 0 0 3px var(--accent)", "0 0 0 3px transparent"] }, { duration: 2000, easing: "ease-in" });
    marked = true;
    if (lvq.relay.idle() && !document.body.classList.contains("working")) sought = null;
  });
})();
