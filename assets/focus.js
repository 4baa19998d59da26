// Keeps the keyboard's place when a control is rebuilt, removed, hidden or disabled.
(() => {
  const CONTROLS = "a[href], button, input, select, summary, [tabindex='0']";
  let last = null; // the control that has the focus, with its ancestors and all controls as they were then

  const current = (control) => (control.isConnected ? control : document.getElementById(control.id));
  const usable = (control) => control?.getClientRects().length > 0 && !control.disabled;

  function takesFocus(control) {
    if (usable(control)) control.focus({ preventScroll: true });
    return control === document.activeElement;
  }

  // Its own successor first; then the next control or the one before, in the smallest group that has one left.
  function* heirs({ control, ancestors, controls }) {
    yield current(control);
    const index = controls.indexOf(control);
    // A box for text would bring up a phone's keyboard.
    const others = [...controls.slice(index + 1), ...controls.slice(0, index).reverse()].filter(({ type }) => type !== "text");
    for (const group of ancestors) {
      yield* others.filter((other) => group.contains(other) || group.contains(current(other))).map(current);
      if (group.id === "page") break;
    }
    yield Object.assign(document.getElementById("page"), { tabIndex: -1 });
  }

  function restore() {
    // Asking whether a control shows lays the page out, for which a drag has no time.
    if (!last || lvq.dragging?.input === last.control || usable(last.control) || ![document.body, last.control].includes(document.activeElement)) return;
    for (const heir of heirs(last)) if (takesFocus(heir)) return;
  }

  document.addEventListener("focusin", (event) => {
    const [control, ...ancestors] = event.composedPath().filter((node) => node instanceof Element);
    last = control.id === "page" ? null : { control, ancestors, controls: lvq.all(CONTROLS) };
  });
  // A click on no control gives the focus up.
  document.addEventListener("pointerdown", ({ target }) => target.closest(`${CONTROLS}, label`) || (last = null));
  document.addEventListener("click", () => setTimeout(restore));
  for (const topic of ["settled", "drawn", "release"]) lvq.on(topic, restore);
  // The main region is a last resort, and must not take the focus at every click in it.
  lvq.listen("focusout", "#page", (page) => page.removeAttribute("tabindex"));
})();
