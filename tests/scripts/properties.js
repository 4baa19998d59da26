import fc from "fast-check";

/** Check a property on the same hundred or more examples at each run. */
export function check(...arbitrariesAndProperty) {
  fc.assert(fc.property(...arbitrariesAndProperty), { seed: 1, numRuns: 200 });
}

/** Numbers of a moderate size, in hundredths. */
export function between(low, high) {
  return fc.integer({ min: 100 * low, max: 100 * high }).map((hundredths) => hundredths / 100);
}

/** Return numbers in Plotly's binary form. */
export function packed(numbers) {
  return { dtype: "f8", bdata: Buffer.from(Float64Array.from(numbers).buffer).toString("base64") };
}
