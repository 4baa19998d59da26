import assert from "node:assert/strict";
import { test } from "node:test";
import { FigureParts } from "../../assets/scripts/transport/figure-parts.js";
import { tableNeededBy } from "../../assets/scripts/transport/own-table.js";
import { nearestIndex, SavedStates } from "../../assets/scripts/transport/saved-states.js";
import { excuseFor } from "../../assets/scripts/transport/server.js";

test("a figure is put together from the parts that came and those that were kept", () => {
  const parts = new FigureParts();
  const outline = (...data) => ({ curve: { data, layout: "L", meta: "M" } });
  const sent = { a: { y: 1 }, b: { y: 2 }, L: { width: 9 }, M: { title: "T" } };
  const first = parts.assemble(outline("a", "b"), sent, parts.known());
  const second = parts.assemble(outline("a", "c"), { c: { y: 3 } }, parts.known());
  assert.deepEqual(second.curve, { data: [{ y: 1 }, { y: 3 }], layout: { width: 9, meta: { title: "T" } } });
  assert.equal(second.curve.data[0], first.curve.data[0]);
  assert.deepEqual([...parts.known().keys()].sort(), ["L", "M", "a", "c"]);
});

test("what a proxy answers is asked again, named, or taken as a reply", () => {
  assert.equal(excuseFor(200, "application/json"), null);
  assert.throws(() => excuseFor(503, "text/html"));
  for (const status of [0, 200, 401]) assert.match(excuseFor(status, "text/html").failed, /log in/);
  assert.match(excuseFor(500, null).failed, /error 500/);
  assert.equal(excuseFor(413, null).unheard, undefined);
});

test("a request needs the table only if it may show it", () => {
  const link = "task=data&dataset.name=digits&view.table=abc";
  assert.equal(tableNeededBy({ link, edits: [["eta", 1]] }), null);
  assert.equal(tableNeededBy({ link, edits: [["source", "own"]] }), "abc");
  assert.equal(tableNeededBy({ link: "task=data&view.table=abc", edits: [] }), "abc");
  assert.equal(tableNeededBy({ link: `${link}&pin1.dataset.name=&end`, edits: [] }), "abc");
  assert.equal(tableNeededBy({ link: "view.table=abc&view.source=own", edits: [] }), "abc");
  assert.equal(
    tableNeededBy({
      link,
      edits: [
        ["view.table", "x"],
        ["view.table", "y"],
      ],
    }),
    "y",
  );
});

test("a saved file takes the nearest of its values, however it is typed", () => {
  const values = [-1, 0.5, 2, null];
  const found = ["0,6", "−3", 100, "∞", "inf", null, "", "soon"].map((typed) => nearestIndex(values, typed));
  assert.deepEqual(found, [1, 0, 2, 3, 3, 3, -1, -1]);
});

function savedPage() {
  const etas = [1, 2, 4];
  const blocks = etas.map((eta, index) => {
    const link = `v=1&clusters.0.p=0.5&eta=${eta}&end`;
    const replies = { "light wide": { link, shapes: { page: "p" }, refused: {} } };
    return { scene: "1", at: [index], link, read: async () => ({ replies, slots: { pagep: "<p>" } }) };
  });
  const states = new SavedStates({ title: "T", scenes: { 1: { eta: etas } } }, blocks);
  return (eta, edits, shapes = {}) => states.answer({ link: `v=1&clusters.0.p=0.5&eta=${eta}&end`, edits, shapes });
}

test("a saved file answers with a state that it holds, and says when that is not the one asked for", async () => {
  const ask = savedPage();
  const summary = ({ link, notes }) => [new URLSearchParams(link).get("eta"), notes.join()];
  assert.deepEqual(summary(await ask(1, [["eta", 4]])), ["4", ""]);
  assert.deepEqual(summary(await ask(4, [["reset", ""]])), ["1", ""]);
  assert.match(String(summary(await ask(1, [["eta", 2.4]]))), /^2,This is the nearest/);
  assert.match(String(summary(await ask(3, []))), /^1,This file does not hold/);
  assert.match(String(summary(await ask(2, [["K", 3]]))), /^2,That needs the dashboard/);
  assert.deepEqual((await ask(2, [["eta", "soon"]])).refused, { eta: "must be a number" });
  assert.deepEqual([(await ask(1, [])).slots, (await ask(1, [], { page: "p" })).slots], [{ page: "<p>" }, {}]);
});
