// A link is the fragment of a page's address, without its "#". `scenario/links.py` describes its form.

/**
 * Return the value of one key of a link's view, or null.
 * @param {string} link
 * @param {string} key
 */
export function viewValue(link, key) {
  return new URLSearchParams(link).get(`view.${key}`);
}

/**
 * Return a link with some keys of its view set. A value that is empty, false or null leaves its key out.
 * @param {string} link
 * @param {Record<string, string | number | boolean | string[] | null | undefined>} changes
 */
export function withView(link, changes) {
  const replaced = Object.keys(changes).map((key) => `view.${key}`);
  const parts = link.split("&").filter((part) => part !== "end" && !replaced.includes(part.split("=")[0]));
  for (const [key, value] of Object.entries(changes)) {
    const spelt = value ? [value].flat().map(encodeURIComponent).join(",") : "";
    if (spelt) parts.push(`view.${key}=${spelt}`);
  }
  return [...parts, "end"].join("&");
}
