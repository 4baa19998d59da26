import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { scaleFrom } from "../../assets/scripts/controls/scale.js";
import { range, rounded } from "../../assets/scripts/core/numbers.js";
import { afterDrag, afterSteps } from "../../assets/scripts/overlays/travel.js";
import { between, check } from "./properties.js";

test("a logarithmic slider's stops rise, stay within its ends, and lead back to their positions", () => {
  check(between(0.01, 5), between(2, 1000), fc.integer({ min: 5, max: 200 }), (low, factor, positions) => {
    const high = low * factor;
    const { track, valueAt, positionOf } = scaleFrom({ slider: [low, high], positions });
    const stops = range(track.max + 1).map(valueAt);
    assert.ok(stops.every((stop, index) => low <= stop && stop <= high && !(stop <= stops[index - 1])));
    assert.deepEqual(stops.map(positionOf), range(stops.length));
  });
});

test("0 and no value have a stop at either end, and whole numbers none twice", () => {
  const { track, valueAt, positionOf } = scaleFrom({
    slider: [1, 4],
    positions: 200,
    whole: true,
    zero: true,
    unlimited: true,
  });
  assert.deepEqual(range(track.max + 1).map(valueAt), [0, 1, 2, 3, 4, null]);
  assert.deepEqual([0, 2.2, 99, null].map(positionOf), [0, 2, 4, 5]);
});

test("a saved file's stops replace a slider's steps", () => {
  const { track, valueAt, positionOf } = scaleFrom({ slider: [-1, 1], step: 0.01, stops: [-1, 0, 0.5] });
  assert.deepEqual([track.max, valueAt(2), [-1, 0, 0.5].map(positionOf)], [2, 0.5, [0, 1, 2]]);
});

test("a number is spelt with few digits, and a tiny one with an exponent", () => {
  assert.deepEqual(
    [0.1 + 0.2, 0, 1234.5, 0.00012345].map((value) => rounded(value, 3)),
    ["0.3", "0", "1230", "1.23e-4"],
  );
});

const AXIS = {
  start: 50,
  length: 400,
  isLog: false,
  pixelOf: (x) => 250 + 100 * x,
  valueAt: (pixel) => (pixel - 250) / 100,
};

test("a dragged grip stays on its way, and short of its ends if it must", () => {
  check(between(-500, 1000), fc.boolean(), (pixel, apart) => {
    const value = afterDrag({ low: -1, high: 1, step: 0.1, apart }, AXIS, pixel, 0);
    assert.ok(apart ? Math.abs(value) < 1 : Math.abs(value) <= 1);
    assert.ok(Math.abs(AXIS.pixelOf(value) - Math.min(Math.max(pixel, 150), 350)) <= 1.01);
  });
});

test("a grip snaps to a value near it, and arrow keys bring it to exactly 0", () => {
  const travel = { low: -1, high: 1, step: 0.1, snaps: [0.5] };
  assert.deepEqual(
    [303, 310].map((pixel) => afterDrag(travel, AXIS, pixel, 0)),
    [0.5, 0.6],
  );
  assert.equal(afterSteps(travel, AXIS, -3, 0.3), 0);
});
