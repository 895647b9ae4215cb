// A list of an item's children that loads and draws each one as it nears the screen.
import { arrange, h } from "./dom.js";

const shells = new WeakMap();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      // The item may be shown by a newer shell by now.
      if (isIntersecting || target.registry.get(target.item) === target) target.doc.setShown(target.item, isIntersecting);
    }
  },
  { rootMargin: "500px" },
);

/**
 * `build(shell, id, doc)` fills a child's element, once. Until then the shell has the class `unloaded`.
 * A shell follows its item to another list, along with the focus and any text being typed.
 */
export function itemList(doc, parent, { selector = ".list", shell = ".item", group = "items", build }) {
  if (!shells.has(build)) shells.set(build, new Map());
  const registry = shells.get(build);
  const element = h(selector, { holder: parent, group });

  function newShell(id) {
    const made = h(`${shell}.unloaded`, { item: id, doc, registry, "data-id": id });
    registry.set(id, made);
    observer.observe(made);
    return doc.watch(id, made, () => {
      if (!made.classList.contains("unloaded")) return;
      made.classList.remove("unloaded");
      build(made, id, doc);
    });
  }

  return doc.watch(parent, element, ({ children }) => {
    const ids = children[group] ?? [];
    const staying = new Set(ids);
    const leaving = [...element.children].filter((child) => !staying.has(child.item));
    const wanted = ids.map((id) => (registry.get(id)?.isConnected ? registry.get(id) : newShell(id)));
    keepingFocus(() => arrange(element, [...wanted, ...leaving]));
    // Another list may be about to take them.
    queueMicrotask(() => leaving.filter((child) => child.parentNode === element).forEach(discard));
  });
}

function discard(shell) {
  shell.remove();
  for (const each of [shell, ...shell.querySelectorAll("[data-id]")]) {
    observer.unobserve(each);
    each.doc.setShown(each.item, false);
  }
}

function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

/** Scroll to an item of the page, and put the focus on `selector` within it. */
export function reveal(id, selector) {
  const shell = document.querySelector(`[data-id="${CSS.escape(id)}"]`);
  shell?.scrollIntoView({ block: "nearest" });
  if (selector) shell?.querySelector(selector)?.focus();
}
