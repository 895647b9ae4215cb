// Builds elements. Strings always become text nodes, so people's text stays text.

/** `h("button.primary", {onclick, "aria-label": "Save"}, "Save")`. Empty children are skipped. */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  return fill(set(element, properties), ...children);
}

/** `onclick` and its like become listeners. As properties, one that returned false would cancel its event. */
export function set(element, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Fill an element again only if `state` has changed, so that focus and playback survive. */
export function redraw(element, state, build) {
  const key = JSON.stringify(state ?? null);
  if (element.drawn === key) return;
  element.drawn = key;
  const controls = () => [...element.querySelectorAll("button, a, summary")];
  const focused = controls().indexOf(document.activeElement);
  fill(element, build(state));
  if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus({ preventScroll: true });
}

/** Make these the children, and move as few as can be: a move would take an element's focus. */
export function arrange(parent, wanted) {
  const keep = new Set(wanted);
  for (const child of [...parent.children]) if (!keep.has(child)) child.remove();
  const focused = document.activeElement;
  let next = null;
  for (const child of wanted.toReversed()) {
    const inPlace = child.parentNode === parent && (child.nextElementSibling === next || child.contains(focused));
    if (!inPlace) parent.insertBefore(child, next);
    next = child;
  }
}

/** One child for each record, kept by its key and redrawn only when the record changes. */
export function list(parent, records, key, selector, build) {
  const old = new Map([...parent.children].map((child) => [child.key, child]));
  const children = records.map((record) => {
    const child = old.get(record[key]) ?? h(selector, { key: record[key] });
    redraw(child, record, build);
    return child;
  });
  arrange(parent, children);
}
