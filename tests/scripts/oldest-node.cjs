// The tests must pass on Node 18, which lacks these methods of arrays. So they are taken away on a later Node too.
for (const name of ["toReversed", "toSorted", "toSpliced", "with"]) Reflect.deleteProperty(Array.prototype, name);
