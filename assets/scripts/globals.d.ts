// The libraries that the page loads as plain scripts. biome.json names the one module that may use each.

// biome-ignore-all lint/suspicious/noExplicitAny: the libraries come without types.
declare const Plotly: any;
declare const React: any;
declare const dash_clientside: any;
