import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { areEqual, tracesMovedBetween } from "../../assets/scripts/plots/changes.js";
import { Ranges } from "../../assets/scripts/plots/ranges.js";
import { check, packed } from "./properties.js";

function figure(change = () => {}) {
  const line = (name) => ({ type: "scatter", name, x: packed([0, 1]), y: packed([1, 2]), line: { width: 1 } });
  const made = {
    data: [line("a"), line("b")],
    layout: { xaxis: { range: [0, 1] }, showlegend: false, annotations: [{ text: "best", x: 0.5, y: 1 }], meta: {} },
  };
  change(made);
  return made;
}

test("two JSON values are equal exactly if their texts are", () => {
  const small = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
  check(small, (value) => assert.ok(areEqual(value, structuredClone(value))));
  check(fc.array(fc.nat(2)), fc.array(fc.nat(2)), (one, other) => {
    assert.equal(areEqual({ x: one }, { x: other }), String(one) === String(other));
  });
  assert.ok(areEqual([Number.NaN], Float32Array.of(Number.NaN)));
});

test("a sketch draws the traces that have moved and no others, wherever the notes go", () => {
  const moved = figure(({ data, layout }) => {
    data[1].y = packed([1, 3]);
    layout.annotations[0].y = 2;
    layout.meta.frames = [];
  });
  assert.deepEqual(tracesMovedBetween(figure(), moved), [1]);
  assert.deepEqual(tracesMovedBetween(figure(), figure()), []);
});

const OF_STRUCTURE = {
  "another range": ({ layout }) => layout.xaxis.range.splice(1, 1, 2),
  "a further trace": ({ data }) => data.push(data[0]),
  "a trace that has lost its points": ({ data }) => Object.assign(data[0], { x: [], y: [] }),
  "another style": ({ data }) => Object.assign(data[0].line, { width: 2 }),
  "another kind of trace": ({ data }) => Object.assign(data[0], { type: "heatmap" }),
  "other words": ({ layout }) => Object.assign(layout.annotations[0], { text: "worst" }),
  "a note that has left the axes": ({ layout }) => Object.assign(layout.annotations[0], { x: 1.1 }),
  "a further note": ({ layout }) => layout.annotations.push({ text: "new" }),
  "a note that has lost its place": ({ layout }) => delete layout.annotations[0].y,
};
for (const [name, change] of Object.entries(OF_STRUCTURE)) {
  test(`${name} takes a full drawing`, () => assert.equal(tracesMovedBetween(figure(), figure(change)), null));
}

test("a new name takes a full drawing only if a legend shows it", () => {
  const named = (name, showlegend) =>
    figure(({ data, layout }) => {
      data[0].name = name;
      layout.showlegend = showlegend;
    });
  assert.deepEqual(tracesMovedBetween(named("a", false), named("c", false)), [0]);
  assert.equal(tracesMovedBetween(named("a", true), named("c", true)), null);
});

test("a trace without points is not sketched, since Plotly has no element for it", () => {
  const empty = (size) => figure(({ data }) => Object.assign(data[0], { x: [], y: [], marker: { size } }));
  assert.deepEqual(tracesMovedBetween(empty(1), empty(2)), []);
});

function layoutWith(range, text = "time") {
  return { xaxis: { type: "linear", title: { text }, range } };
}

function rangeAfter(ranges, layout, holdStill) {
  ranges.follow(layout, holdStill);
  return ranges.appliedTo(layout).xaxis.range;
}

test("an axis holds still during a drag, unless the data leave it", () => {
  const ranges = new Ranges();
  ranges.follow(layoutWith([0, 10]), false);
  assert.deepEqual(rangeAfter(ranges, layoutWith([0, 12]), true), [0, 10]);
  assert.ok(ranges.areHeld);
  assert.deepEqual(rangeAfter(ranges, layoutWith([0, 30]), true), [0, 30]);
  assert.deepEqual(rangeAfter(ranges, layoutWith([0, 32]), false), [0, 32]);
  assert.ok(!ranges.areHeld);
});

test("a zoom lasts as long as its axis means the same", () => {
  const ranges = new Ranges();
  ranges.follow(layoutWith([0, 10]), false);
  ranges.zoom("xaxis", [2, 3]);
  assert.deepEqual(rangeAfter(ranges, layoutWith([0, 50]), false), [2, 3]);
  assert.deepEqual(rangeAfter(ranges, layoutWith([0, 50], "rescaled time"), false), [0, 50]);
  assert.ok(!ranges.areZoomed);
});
