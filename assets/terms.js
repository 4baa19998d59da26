// Finds the glossary's symbols and terms in what a page shows, be that HTML or a plot's SVG. It changes no element.
(() => {
  const SUBJECTS = { Equilibrium: "equilibrium", "Training set": "training" };
  const vocabularies = {};
  let subject = "unknown";

  const isWord = (spelling) => /[a-z]{3}/.test(spelling) && !/[(_]/.test(spelling);
  const keyOf = (spelling) => (isWord(spelling) ? spelling.toLowerCase() : spelling);
  const escaped = (text) => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");

  function wordPattern(word) {
    return escaped(word).replace(/([a-z])([a-z]*)/g, (_, first, rest) => `[${first}${first.toUpperCase()}]${rest}`);
  }

  // Greek letters may touch their neighbours, as in βP. A Latin one is no part of a word, nor a panel's "(c)".
  function symbolPattern(symbol) {
    if (symbol === "a") return "a(?= =| and |$)";
    return escaped(symbol) + (/[A-Za-z]$/.test(symbol) ? "(?![A-Za-z])" : "(?!\\p{M})");
  }

  // The same for what comes before a match. Safari has no lookbehind before 16.4.
  function standsAlone({ 1: word, 2: symbol, index, input }) {
    const before = input[index - 1] ?? " ";
    if (word) return !/[\p{L}_]/u.test(before);
    if (symbol === "a") return before === " ";
    return !/^[A-Za-z]/.test(symbol) || !(/[A-Za-z_'’]/.test(before) || /^\([a-z]\)$/.test(before + input.slice(index, index + 2)));
  }

  function* matches(text, pattern) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text)); ) {
      if (standsAlone(match)) yield match;
      else pattern.lastIndex = match.index + String.fromCodePoint(text.codePointAt(match.index)).length;
    }
  }

  function vocabulary(name) {
    if (vocabularies[name]) return vocabularies[name];
    const all = JSON.parse(document.getElementById("explanation")?.dataset.terms ?? "[]");
    // Of two terms with one spelling, the earlier holds.
    const spelt = (terms) => terms.toReversed().flatMap((term) => [...term.symbol.split(", "), term.name, ...term.spellings].filter(Boolean).map((key) => [keyOf(key), term]));
    const meanings = new Map(spelt(all.filter(({ section }) => !(section in SUBJECTS))));
    // No meaning is better than the wrong one.
    if (name === "unknown") for (const [key] of spelt(all.filter(({ section }) => section === "Equilibrium"))) meanings.delete(key);
    for (const [key, term] of spelt(all.filter(({ section }) => SUBJECTS[section] === name))) meanings.set(key, term);
    const keys = [...meanings.keys()].filter((key) => key[0] !== "=").sort((one, other) => other.length - one.length);
    const either = (chosen, pattern) => chosen.map(pattern).join("|") || "(?!)";
    const words = `(${either(keys.filter(isWord), wordPattern)})(?:e?[sd])?(?!\\p{L})`;
    const symbols = `(${either(keys.filter((key) => !isWord(key)), symbolPattern)})(?:_[\\p{L}\\p{N}⊥]+|[₀-₉]+)?`;
    return (vocabularies[name] = { meanings, pattern: new RegExp(`${words}|${symbols}`, "gu") });
  }

  // α̃ and f mean one thing in learning and another in equilibrium. In the gallery a figure's link says which it is.
  function subjectOf(element) {
    const live = (element.closest(".gallery .card") ?? element.closest(".gallery article"))?.querySelector("a[data-path]");
    return live ? (live.dataset.path === "/equilibrium" ? "equilibrium" : "learning") : subject;
  }

  function search(text, element) {
    const { meanings, pattern } = vocabulary(subjectOf(element));
    const whole = meanings.get(keyOf(`=${text.trim()}`));
    if (whole) return [{ term: whole, from: text.length - text.trimStart().length, to: text.trimEnd().length }];
    const found = [...matches(text, pattern)].map((match) => ({
      term: meanings.get(match[2] ?? match[1].toLowerCase()), from: match.index, to: match.index + match[0].length, isSymbol: Boolean(match[2]),
    }));
    return found.filter(({ term }) => term);
  }

  // An element's text, with a subscript after an underscore, and for each character its node and offset.
  function read(element) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const places = [];
    let text = "";
    for (let node; (node = walker.nextNode()); ) {
      const parent = node.parentElement;
      if (parent.closest(".plain, math, code, option") || node.data === "\u200b") continue;
      const isSubscript = parent.matches("sub, tspan[dy='0.3em']");
      text += (isSubscript ? "_" : " ") + node.data.replace(/[\xa0\u200b]/g, " ");
      places.push([node, 0], ...Array.from({ length: node.length }, (_, offset) => [node, offset]));
    }
    return { text, places };
  }

  lvq.terms = {
    // In a string that belongs to this element.
    search,
    // In the element's own text, each with its range.
    within(element) {
      const { text, places } = read(element);
      return search(text, element).map((found) => {
        const [range, [last, offset]] = [new Range(), places[found.to - 1]];
        range.setStart(...places[found.from]);
        range.setEnd(last, offset + 1);
        return { ...found, range };
      });
    },
  };

  // Dots under the terms of the headline and the plots' titles show that there is something to ask.
  // They wait for the end of a drag.
  const underlined = new WeakMap();
  function underline() {
    const marks = CSS.highlights?.get("term") ?? (window.Highlight && CSS.highlights.set("term", new Highlight()).get("term"));
    if (!marks || lvq.dragging) return;
    for (const element of lvq.all(".headline, .card .title")) {
      if (underlined.get(element) === element.firstChild) continue;
      underlined.set(element, element.firstChild);
      for (const { range } of lvq.terms.within(element)) marks.add(range);
    }
    for (const range of marks) if (range.collapsed) marks.delete(range);
  }

  lvq.on("reply", ({ texts }) => {
    subject = texts.vocabulary ?? "unknown";
    queueMicrotask(underline);
  });
  lvq.on("release", underline);
})();
