// Finding, making and listening to elements.

/**
 * @template {Element} [Found=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {Found[]}
 */
export function all(selector, root = document) {
  return /** @type {Found[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * Return the first match, where the layout is known to have one.
 * @template {Element} [Found=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {Found}
 */
export function one(selector, root = document) {
  return /** @type {Found} */ (root.querySelector(selector));
}

/**
 * Return the nearest match among an element and its ancestors, where the layout is known to have one.
 * @param {Element} element
 * @param {string} selector
 */
export function around(element, selector) {
  return /** @type {HTMLElement} */ (element.closest(selector));
}

/**
 * Return the element with this id, where the layout is known to have one.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Do as `byId`, for an input or another element that has a value.
 * @param {string} id
 */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/**
 * Return an element's `data-` attribute, or an empty text if it has none.
 * @param {HTMLElement} element
 * @param {string} name
 */
export function dataOf(element, name) {
  return element.dataset[name] ?? "";
}

/**
 * Return a new element. A child that is text is never read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Return the nearest match among an event's target and its ancestors, or null.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function targetIn(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Listen to all present and future matches of a selector. It listens on the document, since slots are replaced.
 * @template {keyof DocumentEventMap} Type
 * @template {HTMLElement} [Found=HTMLInputElement]
 * @param {Type} type
 * @param {string} selector
 * @param {(element: Found, event: DocumentEventMap[Type]) => unknown} listener
 */
export function listen(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = targetIn(event, selector);
    if (element) listener(/** @type {Found} */ (element), event);
  });
}

/** Return whether this is a saved file, which has no server. */
export function isSavedFile() {
  return document.documentElement.matches(".saved");
}

/** Return whether the user has asked the browser for less animation. */
export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Listen for the file that the user picks with an input. The same file can be picked again.
 * @param {string} selector
 * @param {(file: File) => Promise<void>} take
 */
export function listenForFile(selector, take) {
  listen("change", selector, async (input) => {
    if (input.files?.length) await take(input.files[0]);
    input.value = "";
  });
}
