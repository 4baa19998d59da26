// Explains a control or a term when the pointer rests on it, the keyboard reaches it or a finger taps or holds it.
// Nothing is looked up before that, so a drag costs no more for it.
(() => {
  const [REST_MS, REST_ON_INPUT_MS, HOLD_MS] = [250, 600, 500];
  const [MOUSE_REACH, FINGER_REACH] = [3, 16];
  // These are asked about by holding. A tab that is open already has nothing else to do.
  const ACTS_ON_TAP = "button, summary, .switch, [type=radio]:not(:checked), #explanation";
  const box = () => document.getElementById("explanation");
  let open = null; // an answer of `lvq.meanings`, and `by` what it was asked for
  let declined = null; // the control that was pressed; it stays quiet until the pointer has left it
  let working = false; // then a move of the focus, as to a rebuilt control or out of a dialog, is no question
  let finger = null;
  let timer = null;

  function row({ help, symbol, name, meaning }) {
    const part = (tag, text, className = "") => {
      const element = Object.assign(document.createElement(tag), { className });
      lvq.write(element, text);
      return element;
    };
    const line = document.createElement("p");
    if (help) line.append(...(help.cloneNode?.(true).childNodes ?? [help]));
    else line.append(...(symbol ? [part("b", symbol, "symbol"), " "] : []), part("b", `${name}. `), part("span", meaning));
    return line;
  }

  function close() {
    clearTimeout(timer);
    if (!open) return;
    if (open.element.getAttribute("aria-describedby") === "explanation") open.element.removeAttribute("aria-describedby");
    box().hidden = true;
    open = null;
  }

  function show(found, by) {
    if (found && open?.element === found.element && open.by === by && String(open.at) === String(found.at)) return;
    close();
    if (!found?.rows.length || !box()) return;
    open = { ...found, by };
    box().replaceChildren(...[...new Set(found.rows)].map(row));
    box().className = `by-${by}${box().children.length > 4 ? " long" : ""}`;
    box().hidden = false;
    if (by === "keyboard" && !found.element.hasAttribute("aria-describedby")) found.element.setAttribute("aria-describedby", "explanation");
    follow();
  }

  function follow() {
    if (!open) return;
    const area = open.at.getBoundingClientRect();
    if (!area.width) return close();
    // A smooth scroll may still be bringing the focus into view.
    box().hidden = area.bottom < 0 || area.top > innerHeight;
    if (!box().hidden) lvq.placeBeside(box(), area, open.element);
  }

  function later(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function onMouse(event) {
    if (declined && !declined.contains(event.target)) declined = null;
    if (event.buttons || declined) return;
    if (open?.by === "mouse") {
      // The pointer may move on to the explanation, which lets it through to any control beneath.
      const onBox = lvq.distance(box().getBoundingClientRect(), event) < 10 && !event.target.closest("input, select, button, a, label");
      if (onBox || !lvq.distance(open.at.getBoundingClientRect(), event)) return clearTimeout(timer);
    }
    later(!open && event.target.matches?.(".control :is(input, select)") ? REST_ON_INPUT_MS : REST_MS, () => {
      const found = lvq.meanings.atPoint(event, MOUSE_REACH);
      if (found?.rows.length || open?.by !== "keyboard") show(found, "mouse");
    });
  }

  const listen = (type, listener) => addEventListener(type, listener, { capture: true });
  listen("pointermove", (event) => {
    if (event.pointerType !== "touch") return onMouse(event);
    if (finger && Math.hypot(event.clientX - finger.down.clientX, event.clientY - finger.down.clientY) > 10) lift();
  });
  function lift() {
    clearTimeout(timer);
    finger = null;
  }
  listen("pointercancel", lift);
  document.documentElement.addEventListener("mouseleave", () => (open?.by ?? "mouse") === "mouse" && close());

  listen("pointerdown", (event) => {
    const { target } = event;
    [working, finger] = [true, null];
    if (event.pointerType !== "touch") {
      // A click on words asks at once; one on a control is work, which nothing may cover.
      declined = target.closest?.(".control, .plot, label, input, select, button, a, summary");
      return show(declined || event.button ? null : lvq.meanings.atPoint(event, MOUSE_REACH), "mouse");
    }
    finger = { down: event, again: open };
    if (box()?.contains(target)) return;
    close();
    later(HOLD_MS, () => {
      show(lvq.meanings.atPoint(event, FINGER_REACH), "touch");
      finger.held = Boolean(open);
    });
  });
  listen("pointerup", (event) => {
    if (event.pointerType !== "touch" || !finger || finger.held) return;
    clearTimeout(timer);
    const found = finger.down.target.closest(ACTS_ON_TAP) ? null : lvq.meanings.atPoint(finger.down, FINGER_REACH);
    const repeated = found && finger.again?.element === found.element && finger.again.rows.at(-1) === found.rows.at(-1);
    if (found && !repeated) show(found, "touch");
  });
  // A held finger only asks, and so does a tap on a name, which would otherwise bring up a keyboard or a menu.
  listen("click", (event) => {
    const asked = finger && (finger.held || event.target.closest(".control > label[for]"));
    finger = null;
    if (box()?.contains(event.target)) close();
    if (!asked) return;
    event.preventDefault();
    event.stopPropagation();
  });
  listen("contextmenu", (event) => finger?.held && event.preventDefault());

  listen("focusin", ({ target }) => !working && target.matches?.(":focus-visible") && show(lvq.meanings.atFocus(target), "keyboard"));
  listen("focusout", () => open?.by === "keyboard" && close());
  listen("keydown", (event) => {
    if (["Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
    finger = null;
    working = event.key !== "Tab" && !(event.target.type === "radio" && event.key.startsWith("Arrow"));
    close();
  });
  listen("scroll", () => (open?.by === "mouse" ? close() : follow()));
  addEventListener("resize", follow);
  lvq.on("navigate", close);
  lvq.on("settled", () => open && requestAnimationFrame(follow));
})();
