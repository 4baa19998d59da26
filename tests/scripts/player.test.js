import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Cells } from "../../assets/scripts/motion/cells.js";
import { moveFrames } from "../../assets/scripts/motion/frames.js";
import { outline } from "../../assets/scripts/motion/outline.js";
import { MOVING, Turn } from "../../assets/scripts/motion/turn.js";
import { spacedAlong } from "../../assets/scripts/overlays/easel.js";
import { Clock } from "../../assets/scripts/player/clock.js";
import { frameDuration, progressInWords } from "../../assets/scripts/player/pace.js";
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

test("a frame that is under way counts as shown", () => {
  const stepping = { singles: 1, epoch: 0 };
  const shown = [0, 0.01, 1, 1.01, 50, null].map((cursor) => clockWith({ cursor, stepping }).frame);
  assert.deepEqual(shown, [0, 1, 1, 2, 3, 3]);
});

test("among frames the scrubber is even in frames, and the cursor is still the time", () => {
  const clock = clockWith({ stepping: { singles: 1, epoch: 0 } });
  const times = [0, 1, 1.5, 2, 2.5].map((position) => {
    clock.seek(position / 3);
    assertNear(clock.shareOf(clock.now), position / 3);
    return clock.cursor;
  });
  assert.deepEqual(times, [0, 1, 2.5, 4, 52]);
});

test("a run begins at two seconds an example, only speeds up, and takes 15 to 20 seconds", () => {
  const stepping = { singles: 60, epoch: 300 };
  for (const steps of [40, 80, 160, 500]) {
    const durations = Array.from({ length: steps }, (_, frame) => frameDuration(frame, steps, stepping, false));
    const total = durations.reduce((sum, duration) => sum + duration);
    assert.equal(durations[0], 2000);
    assert.ok(durations.slice(1).every((duration, frame) => duration <= durations[frame]));
    assert.ok(total > 15_000 && total < 20_000, `${steps} frames take ${total} ms`);
  }
  assert.equal(frameDuration(59, 160, stepping, true), 2000);
});

test("the readout counts examples, and epochs once one is over", () => {
  const said = [12, 299, 1050, 6000].map((shown) => progressInWords(shown, 6000, { singles: 60, epoch: 300 }));
  assert.deepEqual(said, ["Example 12 of 6,000", "Example 299 of 6,000", "Epoch 3.5 of 20", "Epoch 20 of 20"]);
  assert.equal(progressInWords(80, 80, { singles: 80, epoch: 0 }), "Example 80 of 80");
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

test("the cells fill their square once, even if prototypes coincide or lie on a line", () => {
  const onGrid = fc.tuple(fc.integer({ min: -2, max: 2 }), fc.integer({ min: -2, max: 2 }));
  check(fc.array(onGrid, { minLength: 1, maxLength: 12 }), (w) => {
    const corners = new Cells(w, { x: 1, y: 0, reach: 5 }).areas([...w.keys()]);
    const swept = corners.slice(1).map(([x, y], n) => (corners[n][0] * y - corners[n][1] * x) / 2 || 0);
    assertNear(
      swept.reduce((sum, area) => sum + area),
      100,
    );
  });
});

const SCENE = {
  times: packed([0, 0.5, 4.5]),
  paths: packed([0, 0, 2, 4, 10, 4]),
  sentences: [["Start."], ["A.", "B.", "C."]],
  under_way: "On.",
};

test("within an example the prototype waits, moves and rests, and the caption grows", () => {
  const seen = [0.05, 0.26, 0.5].map((cursor) => new Turn(SCENE, { cursor, isRushing: false }));
  assert.deepEqual(
    seen.map((turn) => [turn.prototypes(MOVING)[0].map(Math.round), turn.caption, turn.isOver]),
    [
      [[0, 0], "A.", false],
      [[1, 2], "A. B.<br>C.", false],
      [[2, 4], "A. B.<br>C.", true],
    ],
  );
});

test("a rushing example and a later frame move evenly, under one caption", () => {
  const seen = [
    new Turn(SCENE, { cursor: 0.125, isRushing: true }),
    new Turn(SCENE, { cursor: 1.5, isRushing: false }),
  ];
  assert.deepEqual(
    seen.map((turn) => [turn.prototypes(MOVING)[0], turn.caption, turn.isSingle]),
    [
      [[0.5, 1], "On.", true],
      [[4, 4], "On.", false],
    ],
  );
});

test("a stroke leaves points at an even spacing", () => {
  assert.deepEqual(spacedAlong({ x: 1, y: 1 }, { x: 7, y: 9 }, 5), [
    { x: 4, y: 5 },
    { x: 7, y: 9 },
  ]);
  assert.deepEqual(spacedAlong({ x: 1, y: 1 }, { x: 1, y: 1 }, 5), []);
});
