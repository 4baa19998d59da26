import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { splitAtSubscripts } from "../../assets/scripts/core/text.js";
import { Vocabulary } from "../../assets/scripts/explanations/vocabulary.js";
import { Area } from "../../assets/scripts/fitting/area.js";
import { wrap } from "../../assets/scripts/fitting/words.js";
import { between, check } from "./properties.js";

const letters = (line) => line.replace(/<[^>]*>/g, "").length;

test("wrapping keeps every word, fills each line, and lets only a single word be too long", () => {
  const someWords = fc.array(fc.stringMatching(/^[a-z]{1,9}$/), { minLength: 1 });
  check(someWords, fc.integer({ min: 1, max: 40 }), (words, room) => {
    const lines = wrap(words.join(" "), room, letters).split("<br>");
    assert.deepEqual(lines.join(" ").split(" "), words);
    assert.ok(lines.every((line) => line.length <= room || !line.includes(" ")));
    assert.ok(lines.slice(1).every((line, before) => `${lines[before]} ${line.split(" ")[0]}`.length > room));
  });
});

test("a key breaks between its entries first, and never within a tag", () => {
  assert.equal(wrap("+ one centre  - the boundary", 18, letters), "+ one centre<br>- the boundary");
  assert.equal(wrap('<span style="a: b">■</span> window', 3, letters), '<span style="a: b">■</span><br>window');
});

test("only a single letter takes a subscript", () => {
  assert.deepEqual(splitAtSubscripts("v_G of my_file"), ["v", "G", " of my_file"]);
});

test("a line takes the room along its whole length, however far it runs beyond the area", () => {
  check(between(-1, 1), between(10, 90), (slope, x) => {
    const area = new Area(100, 200);
    const on = (at) => ({ x: at, y: 100 + slope * (at - 50) });
    area.takeLine(on(-1e7), on(1e7), 1);
    assert.ok(!area.isClear({ ...on(x), width: 4, height: 4 }));
    assert.ok(area.isClear({ x, y: on(x).y + 25, width: 4, height: 4 }));
  });
});

const term = (symbol, name, section) => ({ symbol, name, section, spellings: [] });
const GLOSSARY = [
  term("α̃", "Rescaled time", "Learning"),
  term("K", "Prototype", "Learning"),
  term("α̃", "Training set", "Equilibrium"),
];

function found(text, subject) {
  return new Vocabulary(GLOSSARY, subject)
    .search(text)
    .map(({ term, from, to }) => `${text.slice(from, to)}: ${term.name}`);
}

test("a symbol has the meaning of its page's subject, and none if that is unknown", () => {
  const meanings = ["learning", "equilibrium", "unknown"].map((subject) => found("at α̃ = 2", subject));
  assert.deepEqual(meanings, [["α̃: Rescaled time"], ["α̃: Training set"], []]);
});

test("a term is found with its plural or subscript, and not within a word", () => {
  assert.deepEqual(found("OK, Keep K₂ prototypes", "learning"), ["K₂: Prototype", "prototypes: Prototype"]);
});
