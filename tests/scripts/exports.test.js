import assert from "node:assert/strict";
import { test } from "node:test";
import { iframeOf } from "../../assets/scripts/dialogs/iframe.js";
import { crc32 } from "../../assets/scripts/dialogs/png.js";
import { lightened } from "../../assets/scripts/printing/colours.js";

test("the checksum has the check value of CRC-32", () => {
  assert.equal(crc32([...Buffer.from("123456789")]), 0xcbf43926);
});

test("a teacher's title stays text in an iframe's attribute", () => {
  const html = iframeOf("https://example.org/#a&b", '"><b>', { plots: ["curve"], sliders: [], hasBanner: true });
  assert.match(html, /^<iframe src="https:\/\/example.org\/#a&amp;b" title="&quot;&gt;&lt;b&gt;" [^<>]*><\/iframe>$/);
});

test("a figure's dark colours become light ones in a copy, with their opacity", () => {
  const dark = { paper: "#181d27", traces: [{ fill: "rgba(86,180,233,0.2)", own: "#123456" }] };
  assert.deepEqual(lightened(dark), { paper: "#ffffff", traces: [{ fill: "rgba(0,114,178,0.2)", own: "#123456" }] });
  assert.equal(dark.paper, "#181d27");
});
