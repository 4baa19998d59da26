import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { readAnswers, writeAnswers } from "../../assets/scripts/lessons/csv.js";
import { judged, readNumber } from "../../assets/scripts/lessons/judging.js";
import { keepRecord, migrateRecords, recordOf } from "../../assets/scripts/lessons/records.js";
import { check } from "./properties.js";

test("a number is read as students type it, or as they copy it from a headline", () => {
  for (const text of ["0.215", " 0,215 ", ".215", "21.5%", "21.5\u00a0%", "21,5 %", "2.15E-1"]) {
    assert.deepEqual(readNumber(text), { number: 0.215, problem: "" }, text);
  }
  assert.equal(readNumber("−0.56").number, -0.56);
  assert.match(readNumber("1,752").problem, /write 1752 or 1.752/);
  for (const text of ["", "a third", "1 2", "1e99"]) assert.match(readNumber(text).problem, /one number/);
});

test("a number is right up to the end of its tolerance, and has no verdict without a right one", () => {
  const verdict = (question, typed) => judged(question, `view.guess=1&view.typed=${typed}`).verdict;
  const question = { kind: "number", right: 0.3, tolerance: 0.01 };
  assert.deepEqual(
    [0.29, 0.31, 0.3101].map((typed) => verdict(question, typed)),
    ["right", "right", "wrong"],
  );
  assert.equal(verdict({ kind: "number" }, 0.3), "given");
  assert.equal(judged(question, "view.typed=0.3"), null);
});

test("a choice is judged by its number, and a goal by whether it is reached", () => {
  const choice = { kind: "choice", right: 2, choices: ["Up", "Down"] };
  assert.deepEqual(judged(choice, "view.guess=1"), { given: "Up", verdict: "wrong" });
  assert.deepEqual(judged({ kind: "goal", reached: true, value: "0.2" }, "view.guess=1"), {
    given: "0.2",
    verdict: "right",
  });
});

test("any name comes back from the file as it was, and begins no formula in it", () => {
  check(fc.string({ unit: fc.constantFrom(...'=+-@",;\n\t aé1') }), (name) => {
    const file = writeAnswers([{ name, link: "#v=1" }]);
    assert.deepEqual(
      readAnswers(file).map((line) => [line.name, line.link]),
      [[name, "#v=1"]],
    );
    assert.ok(!/^"[=+\-@\t]/.test(file.split("\r\n")[1]) || Number.isFinite(Number(name)));
  });
});

test("a file that a spreadsheet has saved again reads alike, and any other has no answers", () => {
  const resaved = 'Name;Verdict;First_answer;Link\n"A; B";right;0,5;#v=1\n\n';
  assert.deepEqual(readAnswers(resaved), [{ name: "A; B", verdict: "right", first_answer: "0,5", link: "#v=1" }]);
  const retyped = 'link, first_answer , name, verdict\n#v=1, "0,5", A; B, right';
  assert.deepEqual(readAnswers(retyped), readAnswers(resaved));
  assert.deepEqual(readAnswers("height,label\n1,2\n"), []);
});

test("answers under the older key move to their questions, in order if those are worded alike", () => {
  for (const [key, given] of [
    ["l:1:aa", "first"],
    ["l:3:aa", "second"],
    ["l:5:bb", "moved"],
  ])
    keepRecord(key, { given, link: "view.asked=x" });
  const ids = [null, "l:aa-1", "l:bb-1", "l:aa-2", "l:cc-1"];
  migrateRecords(ids);
  assert.deepEqual(
    ids.slice(1).map((id) => recordOf(id)?.given),
    ["first", "moved", "second", undefined],
  );
  assert.equal(recordOf("l:1:aa"), null);
});
