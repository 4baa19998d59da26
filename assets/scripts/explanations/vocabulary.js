// Finding the glossary's symbols and terms in a text.

/**
 * An entry of the glossary, as `panels/terms.py` gives it.
 * @typedef {object} Term
 * @property {string} symbol One or more symbols, parted by commas.
 * @property {string} name
 * @property {string} meaning
 * @property {string} section
 * @property {string[]} spellings Further spellings. One that begins with "=" counts only as a whole text.
 */

/** @typedef {{term: Term, from: number, to: number, isSymbol: boolean}} Finding A term, and its place in a text. */

/** The sections whose terms hold only for one subject, since α̃ and f mean other things elsewhere. */
const SUBJECTS = new Map([
  ["Equilibrium", "equilibrium"],
  ["Training set", "training"],
]);

/** @param {string} spelling */
function isWord(spelling) {
  return /[a-z]{3}/.test(spelling) && !/[(_]/.test(spelling);
}

/** @param {string} spelling */
function keyOf(spelling) {
  return isWord(spelling) ? spelling.toLowerCase() : spelling;
}

/** @param {string} text */
function escaped(text) {
  return text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&");
}

/**
 * Each word of a term may begin with a capital.
 * @param {string} word
 */
function wordPattern(word) {
  return escaped(word).replace(/([a-z])([a-z]*)/g, (_, first, rest) => `[${first}${first.toUpperCase()}]${rest}`);
}

/**
 * A Greek letter may touch the next one, as in βP. A Latin one must not begin a word.
 * @param {string} symbol
 */
function symbolPattern(symbol) {
  if (symbol === "a") return "a(?= =| and |$)";
  return escaped(symbol) + (/[A-Za-z]$/.test(symbol) ? "(?![A-Za-z])" : "(?!\\p{M})");
}

/**
 * Return whether what comes before a match lets it count. A Latin letter is no part of a word, nor a panel's "(c)".
 * The pattern cannot say this, since Safari has no lookbehind before 16.4.
 * @param {RegExpExecArray} match
 */
function standsAlone({ 1: word, 2: symbol, index, input }) {
  const before = input[index - 1] ?? " ";
  if (word) return !/[\p{L}_]/u.test(before);
  if (symbol === "a") return before === " ";
  if (!/^[A-Za-z]/.test(symbol)) return true;
  return !/[A-Za-z_'’]/.test(before) && !/^\([a-z]\)$/.test(before + input.slice(index, index + 2));
}

/**
 * Return the terms by each of their spellings. Of two terms with one spelling, the earlier holds.
 * @param {Term[]} terms
 */
function bySpelling(terms) {
  /** @type {Map<string, Term>} */
  const found = new Map();
  for (const term of [...terms].reverse()) {
    for (const spelling of [...term.symbol.split(", "), term.name, ...term.spellings]) {
      if (spelling) found.set(keyOf(spelling), term);
    }
  }
  return found;
}

export class Vocabulary {
  #meanings;
  #pattern;

  /**
   * @param {Term[]} terms The whole glossary.
   * @param {string} subject It is "learning", "equilibrium", "training" or "unknown".
   */
  constructor(terms, subject) {
    const meanings = bySpelling(terms.filter(({ section }) => !SUBJECTS.has(section)));
    if (subject === "unknown") {
      // No meaning is better than the wrong one.
      for (const key of bySpelling(terms.filter(({ section }) => section === "Equilibrium")).keys())
        meanings.delete(key);
    }
    const own = bySpelling(terms.filter(({ section }) => SUBJECTS.get(section) === subject));
    this.#meanings = new Map([...meanings, ...own]);

    const keys = [...this.#meanings.keys()].filter((key) => !key.startsWith("="));
    keys.sort((one, other) => other.length - one.length);
    const anyOf = (/** @type {string[]} */ patterns) => patterns.join("|") || "(?!)";
    const words = anyOf(keys.filter(isWord).map(wordPattern));
    const symbols = anyOf(keys.filter((key) => !isWord(key)).map(symbolPattern));
    // A word may have the ending of a plural or a participle, and a symbol a subscript.
    this.#pattern = new RegExp(`(${words})(?:e?[sd])?(?!\\p{L})|(${symbols})(?:_[\\p{L}\\p{N}⊥]+|[₀-₉]+)?`, "gu");
  }

  /**
   * @param {string} text
   * @returns {Finding[]}
   */
  search(text) {
    const whole = this.#meanings.get(keyOf(`=${text.trim()}`));
    if (whole) {
      return [{ term: whole, from: text.length - text.trimStart().length, to: text.trimEnd().length, isSymbol: false }];
    }
    const findings = [];
    const pattern = this.#pattern;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [found, word, symbol] = match;
      if (!standsAlone(match)) {
        const [firstLetter] = found;
        pattern.lastIndex = match.index + firstLetter.length;
        continue;
      }
      const term = this.#meanings.get(symbol ?? word.toLowerCase());
      if (term) findings.push({ term, from: match.index, to: match.index + found.length, isSymbol: Boolean(symbol) });
    }
    return findings;
  }
}
