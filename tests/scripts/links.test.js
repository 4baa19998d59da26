import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { viewValue, withView } from "../../assets/scripts/core/links.js";
import { joinQueries, readQuery, writeQuery } from "../../assets/scripts/navigation/query.js";
import { dataFor, noteVisit, resumed } from "../../assets/scripts/navigation/visits.js";
import { check } from "./properties.js";

test("any text survives in a link's view, and leaves the other keys alone", () => {
  check(fc.string({ unit: "grapheme", minLength: 1 }), (title) => {
    const link = withView("v=1&title=own&view.title=old&view.tab=cost&end", { title });
    assert.equal(viewValue(link, "title"), title);
    assert.equal(withView(link, { title: "" }), "v=1&title=own&view.tab=cost&end");
  });
});

test("a query gives back how the window shows its page", () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-z&=#.][\w. -]*$/));
  const stage = fc.option(fc.record({ plots: names, sliders: fc.option(names) }, { noNullPrototype: true }));
  check(fc.boolean(), stage, (projector, stage) => {
    assert.deepEqual(readQuery(writeQuery({ projector, stage })), { projector, stage });
  });
  assert.equal(writeQuery({ projector: true, stage: null }), "?projector");
  assert.deepEqual(readQuery("?stage").stage, { plots: [], sliders: null });
});

test("a saved file keeps the query of the site that serves it", () => {
  assert.equal(joinQueries("?id=7&stage=curve&token=a%20b", "?projector"), "?id=7&token=a%20b&projector");
  assert.equal(joinQueries("?projector", ""), "");
});

test("a bare link to a step resumes it, and one with a state does not", () => {
  const left = "v=1&eta=2&view.lesson=a&view.step=2&end";
  noteVisit({ path: "/lessons", link: left, hasScenario: false });
  assert.equal(resumed("v=1&view.lesson=a&view.step=2&end"), left);
  for (const link of ["v=1&view.lesson=a&end", "v=1&eta=1&view.lesson=a&view.step=2&end"]) {
    assert.equal(resumed(link), link);
  }
});

test("a page takes the data of the last, and what an equilibrium cannot carry from the one before", () => {
  noteVisit({ path: "/", link: "eta=1", hasScenario: true });
  noteVisit({ path: "/equilibrium", link: "task=equilibrium", hasScenario: true });
  assert.deepEqual(dataFor("/studies"), ["eta=1", "task=equilibrium"]);
  assert.deepEqual(dataFor("/"), ["task=equilibrium"]);
  assert.deepEqual(dataFor("/equilibrium"), []);
});
