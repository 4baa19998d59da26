import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { on } from "../../assets/scripts/core/events.js";
import { Relay } from "../../assets/scripts/core/relay.js";

/** Return a relay whose transport waits for the test to answer each request. */
function connected() {
  const calls = [];
  const relay = new Relay();
  const call = (request) => new Promise((resolve, reject) => calls.push({ request, resolve, reject }));
  relay.connect({ call, fill: async () => {} }, () => ({}));
  relay.open("/", "first");
  async function answer(link, more = {}) {
    calls.at(-1).resolve({ link, refused: {}, values: {}, ...more });
    await turn();
  }
  return { relay, calls, answer, last: () => calls.at(-1).request };
}

test("one request is in flight, and the next has a slider's last value but every action", async () => {
  const { relay, calls, answer, last } = connected();
  for (const eta of [1, 2, 3]) relay.edit("eta", eta);
  relay.act({ "pin.add": "" });
  relay.act({ "pin.add": "" });
  assert.equal(calls.length, 1);
  await answer("second");
  assert.deepEqual(last(), {
    path: "/",
    link: "second",
    edits: [
      ["eta", 3],
      ["pin.add", ""],
      ["pin.add", ""],
    ],
  });
  assert.ok(relay.isEditing());
  await answer("third");
  assert.ok(relay.isIdle());
});

test("the next request has left before a reply is drawn", async () => {
  const { relay, calls, answer } = connected();
  relay.edit("eta", 1);
  const sentWhenSettled = [];
  on("settled", () => sentWhenSettled.push(calls.length));
  await answer("second");
  assert.deepEqual(sentWhenSettled, [2]);
});

test("a refused value goes with the next edit, which may make it valid", async () => {
  const { relay, answer, last } = connected();
  await answer("first");
  relay.edit("p", 2);
  await answer("first", { refused: { p: "too large" }, values: { p: 0.5 } });
  assert.ok(relay.isUnsettled("p"));
  relay.edit("K", 3);
  assert.deepEqual(last().edits, [
    ["p", 2],
    ["K", 3],
  ]);
  await answer("second");
  assert.ok(!relay.isUnsettled("p"));
});

test("a reply to a link that the user has left is dropped", async () => {
  const { relay, answer, last } = connected();
  const heard = [];
  on("reply", ({ link }) => heard.push(link));
  relay.open("/studies", "other");
  await answer("late");
  assert.deepEqual([heard, last()], [[], { path: "/studies", link: "other", edits: [] }]);
});

test("edits that found no server are sent again, in their order", async () => {
  const { relay, calls, answer, last } = connected();
  await answer("first");
  relay.edit("eta", 1);
  calls.at(-1).resolve({ compiling: true });
  relay.edit("K", 3);
  while (calls.length < 3) await turn();
  assert.deepEqual(last().edits, [
    ["eta", 1],
    ["K", 3],
  ]);
});

test("no number of actions is lost, and no request has more than the server takes", async () => {
  const { relay, calls, answer } = connected();
  for (let number = 0; number < 100; number++) relay.act({ add: number });
  while (!relay.isIdle()) await answer("link");
  const sent = calls.flatMap(({ request }) => request.edits.map(([, number]) => number));
  assert.deepEqual(sent, [...Array(100).keys()]);
  assert.ok(calls.every(({ request }) => request.edits.length <= 60));
});
