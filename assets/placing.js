// Puts a floating box near something, where it covers the least of what the user is reading or working with.
(() => {
  const [GAP, EDGE] = [8, 6];
  // What a covered pixel costs.
  const WEIGHTS = [
    [".chips > *, .pins li, .headline, .remark, .toolbar, .knobs .control, .question, .answer, .onward a, .banner, #notice", 12],
    [".plot .infolayer text", 10],
    [".canvas, .listing, .form, .markdown, article > p", 2],
    [".card figcaption, .tabs label, .intro", 1],
    [".panel .control, header :is(a, button)", 0.4],
  ];
  const OWN_WEIGHT = 1000;
  const COST_OF_DISTANCE = 260;

  lvq.distance = ({ left, right, top, bottom }, { clientX: x, clientY: y }) => Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));

  const shared = (one, other) =>
    Math.max(Math.min(one.right, other.right) - Math.max(one.left, other.left), 0) * Math.max(Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top), 0);

  // Of a line of text, only as much as is written.
  function areaOf(element) {
    const range = new Range();
    range.selectNodeContents(element);
    return (element.matches(".headline, .remark") ? range : element).getBoundingClientRect();
  }

  lvq.placeBeside = (box, area, element) => {
    const { clientWidth, clientHeight } = document.documentElement;
    Object.assign(box.style, { left: 0, top: 0 });
    const { width, height } = box.getBoundingClientRect();
    const own = element.closest(".control, .chips, .pins, .tabs, .player, tr")?.getBoundingClientRect() ?? area;
    const obstacles = [[area, OWN_WEIGHT], [own, OWN_WEIGHT / 10]];
    for (const [selector, weight] of WEIGHTS) for (const each of lvq.all(selector)) obstacles.push([areaOf(each), weight]);
    const card = element.closest("figure.card")?.querySelector(".canvas");
    // Words inside a plot keep their explanation near; all else leaves the plot free.
    if (card) obstacles.push([card.getBoundingClientRect(), card.contains(element) ? 4 : 30]);

    const around = [area, own, ...[element.closest(".card, .under, .summary, .guide, .knobs")].filter(Boolean).map(areaOf)];
    const lefts = around.flatMap(({ left, right }) => [left, right - width, right + GAP, left - width - GAP]);
    const tops = around.flatMap(({ top, bottom }) => [bottom + GAP, top - height - GAP, top, bottom - height]);
    const within = (value, most) => Math.max(Math.min(value, most - EDGE), EDGE);
    let best = { cost: Infinity };
    for (const left of lefts.map((value) => within(value, clientWidth - width))) {
      for (const top of tops.map((value) => within(value, clientHeight - height))) {
        const place = { left, top, right: left + width, bottom: top + height };
        const away = Math.hypot(Math.max(area.left - place.right, left - area.right, 0), Math.max(area.top - place.bottom, top - area.bottom, 0));
        const cost = obstacles.reduce((sum, [other, weight]) => sum + weight * shared(place, other), COST_OF_DISTANCE * away);
        if (cost < best.cost) best = { cost, left, top };
      }
    }
    Object.assign(box.style, { left: `${Math.round(best.left)}px`, top: `${Math.round(best.top)}px` });
  };
})();
