// What there is to explain at a point of the page, or at the keyboard's focus.
// An answer is {element, at, rows}: what is explained, the element or range to stand by, and the terms or helps.
(() => {
  // In running text one term is explained at a time, and of a label all that it holds.
  const TEXTS = ".headline, .remark, #readout, .listing td > *, .listing caption, [data-text=words], .chips > span, .group > h2, .gallery article > :is(h3, p), .guide :is(.markdown, h2, .aside)";
  const LABELS = ".control > :first-child, .tabs label, .segments label, .card .title, .card > h2, th, caption, summary, button:not(.choice, .handle)";

  const termsOf = (element) => lvq.terms.within(element).map(({ term }) => term);
  const termsIn = (text, element) => lvq.terms.search(text, element).map(({ term }) => term);
  const textsOf = (plot) => lvq.all("svg text", plot).filter((text) => !text.closest(".hoverlayer"));

  function nearest(candidates, areasOf, point, reach) {
    const measured = candidates.map((each) => [Math.min(...[...areasOf(each)].map((area) => lvq.distance(area, point))), each]);
    return measured.filter(([gap]) => gap <= reach).sort(([one], [other]) => one - other)[0]?.[1];
  }

  // Its help, then what its name, its choice and the help's symbols mean.
  function aboutControl(control) {
    const [label, help] = [control.firstElementChild, control.querySelector(".help")];
    const own = label.querySelector(".symbol");
    const choice = control.matches("[data-control=preset]") ? "" : (control.querySelector("select")?.selectedOptions[0]?.text ?? "");
    const named = lvq.terms.within(label).filter(({ range }) => !own || !range.intersectsNode(own));
    const symbols = lvq.terms.within(help).filter(({ isSymbol, range }) => isSymbol && String(range) !== own?.textContent);
    const further = [...termsIn(choice, control), ...[...named, ...symbols].map(({ term }) => term)];
    const repeats = ({ symbol, meaning }) => meaning.slice(0, 24) === help.textContent.slice(0, 24) || (own && symbol === own.textContent);
    return [{ help }, ...further.filter((term) => !repeats(term))];
  }

  // The axes of a 3-D plot are no elements, so its title speaks for them.
  function aboutTitle(card) {
    const scene = Object.values(card.querySelector(".plot")?.layout?.scene ?? {});
    const axes = scene.map((axis) => axis?.title?.text?.replaceAll("<sub>", "_").replace(/<.*?>/g, " ") ?? "");
    return [...termsOf(card.querySelector(".title")), ...termsIn(axes.join(" "), card)];
  }

  function aboutLabel(label) {
    if (label.parentElement.matches(".control")) return aboutControl(label.parentElement);
    if (label.matches(".title")) return aboutTitle(label.closest(".card"));
    const help = label.dataset.help ?? (label.textContent ? null : label.ariaLabel);
    return [...(help ? [{ help }] : []), ...termsOf(label)];
  }

  function atPoint(point, reach) {
    const { target } = point;
    if (!target.closest || target.closest("dialog")) return null;
    // Words that lie over a plot let the pointer through.
    const over = target.closest(".canvas")?.querySelector(".overlay p");
    const text = target.closest(TEXTS) ?? (over && !lvq.distance(over.getBoundingClientRect(), point) ? over : null);
    if (text) {
      const found = nearest(lvq.terms.within(text), ({ range }) => range.getClientRects(), point, reach);
      return found && { element: text, at: found.range, rows: [found.term] };
    }
    // A finger on a control's input is at work.
    const control = point.pointerType === "touch" ? null : target.closest(".control");
    if (control) return { element: control, at: control, rows: aboutControl(control) };
    const plot = target.closest(".js-plotly-plot");
    const label = target.closest(LABELS) ?? (plot && nearest(textsOf(plot), (each) => [each.getBoundingClientRect()], point, reach));
    // The browser shows a title to the mouse by itself.
    if (label?.title && point.pointerType !== "touch") return null;
    return label && { element: label, at: label, rows: aboutLabel(label) };
  }

  // One stop of the keyboard speaks for all that is around it: a plot's title for its axes, legend and notes.
  function atFocus(element) {
    const about = (at, rows) => ({ element, at, rows });
    const [control, label, card] = [".control", LABELS, ".card"].map((selector) => element.closest(selector));
    if (element.closest("dialog")) return null;
    if (control) return about(control, aboutControl(control));
    if (element.matches(".card .title, .gallery .tools a")) return about(card.querySelector(".title"), [...aboutTitle(card), ...textsOf(card).flatMap(termsOf)]);
    if (element.matches("#scrub")) return about(element.parentElement, termsOf(document.getElementById("readout")));
    if (element.matches(".summary")) return about(element, termsOf(element));
    if (element.matches(".listing")) return about(element, lvq.all("th > *, td > *, caption, thead th", element).flatMap(termsOf));
    if (element.matches(".grid input[type=text]")) return about(element.closest(".grid"), lvq.all("th, caption", element.closest("table")).flatMap(termsOf));
    if (element.matches(".handle")) return about(element, [{ help: element.ariaLabel }]);
    return label && about(label, aboutLabel(label));
  }

  lvq.meanings = { atPoint, atFocus };
})();
