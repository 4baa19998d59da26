import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { moveFrames } from "../../assets/scripts/motion/frames.js";
import { outline } from "../../assets/scripts/motion/outline.js";
import { Turn } from "../../assets/scripts/motion/walkthrough.js";
import { Clock } from "../../assets/scripts/player/clock.js";
import { between, check, packed } from "./properties.js";

function clockWith(fields) {
  return Object.assign(new Clock(), { timeline: { times: [0, 1, 4, 100], log: false } }, fields);
}

function assertNear(found, wanted) {
  assert.ok(Math.abs(found - wanted) < 1e-9, `${found} is not ${wanted}`);
}

test("the scrubber's place leads to a time and back, on either kind of axis", () => {
  check(between(0, 1), fc.boolean(), (share, log) => {
    const clock = clockWith({ timeline: { times: [0, 1, 4, 100], log } });
    clock.seek(share);
    assertNear(clock.now, log ? 100 ** share : 100 * share);
    assertNear(clock.shareOf(clock.now), share);
    assert.equal(clock.isBeforeEnd, share < 1);
  });
});

test("a moment reads linear frames exactly, and stays at the ends of shorter ones", () => {
  check(between(0, 120), (cursor) => {
    const clock = clockWith({ cursor });
    assertNear(clock.moment().read([5, 0, 5, 2, 5, 8, 5, 200], 1), 2 * Math.min(cursor, 100));
    assertNear(clock.moment([10, 20]).read([10, 20]), Math.min(Math.max(cursor, 10), 20));
  });
});

test("an example that is under way counts as shown", () => {
  const shown = [0, 0.01, 0.5, 0.51, null].map(
    (cursor) => clockWith({ cursor, stepping: { examples: 8, end: 4 } }).example,
  );
  assert.deepEqual(shown, [0, 1, 1, 2, 8]);
});

test("an image follows the player, and is left as drawn at the end of the run", () => {
  const frames = {
    times: packed([0, 100]),
    changes: [{ trace: 0, key: "z", shape: [2, 1], values: packed([0, 0, 4, 8]) }],
  };
  const zAt = (cursor) => {
    const figure = { data: [{ z: "drawn" }] };
    moveFrames(figure, frames, clockWith({ cursor }));
    return figure.data[0].z;
  };
  assert.deepEqual([zAt(25), zAt(null)], [[[1], [2]], "drawn"]);
});

test("the boundary is as far from one prototype as from the other", () => {
  const point = fc.tuple(between(-3, 3), between(-3, 3));
  check(point, point, (one, other) => {
    fc.pre(String(one) !== String(other));
    const lengths = [one, other].map(([x, y]) => x * x + y * y);
    const { x, y } = outline([{ sides: [[0, 1, 0]], edge: true }], [one, other], lengths, 0, 10);
    assert.equal(x.length, 4);
    for (const end of [0, 1]) {
      assertNear(Math.hypot(x[end] - one[0], y[end] - one[1]), Math.hypot(x[end] - other[0], y[end] - other[1]));
    }
  });
});

test("within an example the prototype waits, moves and rests, and the caption grows", () => {
  const steps = {
    classes: [0],
    prototypes: [{}],
    paths: packed([0, 0, 2, 4]),
    sentences: [["Start."], ["A.", "B.", "C."]],
  };
  const moving = { begin: 0.42, end: 0.62 };
  const seen = [0.05, 0.26, 0.5].map((cursor) => new Turn(steps, cursor));
  assert.deepEqual(
    seen.map((turn) => turn.prototypes(moving)[0].map(Math.round)),
    [
      [0, 0],
      [1, 2],
      [2, 4],
    ],
  );
  assert.deepEqual(
    seen.map((turn) => [turn.caption, turn.isOver]),
    [
      ["A.", false],
      ["A. B.<br>C.", false],
      ["A. B.<br>C.", true],
    ],
  );
});
