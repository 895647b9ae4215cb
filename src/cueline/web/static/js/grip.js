// The handle by which an item is reordered: by mouse, by touch, or with the arrow keys.
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { deleteItem, moveItem, nudge } from "./structure.js";
import { attempt } from "./toasts.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const SCROLL_EDGE = 110;
// Each press starts from where the one before it left the item.
let presses = Promise.resolve();

/** For an item in an `itemList`. */
export function grip(doc, id) {
  const label = `Move ${doc.items.get(id).kind}`;
  const element = h("button.icon.grip", { ariaLabel: label, title: `${label}: drag, or press the arrow keys` }, icon("grip"));
  element.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (!step && event.key !== "Delete") return;
    event.preventDefault();
    presses = presses.then(() => attempt(() => (step ? nudge(doc, id, step) : deleteItem(doc, id))));
  });
  element.addEventListener("pointerdown", (event) => event.button === 0 && drag(doc, id, element.closest("[data-id]"), event));
  return element;
}

function drag(doc, id, shell, start) {
  const ended = new AbortController();
  const on = (type, listener) => addEventListener(type, listener, { signal: ended.signal });
  let pointer = start;
  let target = null;

  function aim() {
    target?.element.removeAttribute("data-drop");
    target = targetAt(doc, id, pointer);
    target?.element.setAttribute("data-drop", target.side);
  }

  function scroll() {
    if (ended.signal.aborted) return;
    const beyond = Math.min(pointer.clientY - SCROLL_EDGE, 0) + Math.max(pointer.clientY - innerHeight + SCROLL_EDGE / 2, 0);
    if (beyond && pointer !== start) {
      scrollBy(0, beyond / 4);
      aim();
    }
    requestAnimationFrame(scroll);
  }

  function end(isDropped) {
    ended.abort();
    shell.classList.remove("dragged");
    target?.element.removeAttribute("data-drop");
    if (isDropped && target) attempt(() => moveItem(doc, id, target.place));
  }

  on("pointermove", (event) => {
    pointer = event;
    shell.classList.add("dragged");
    aim();
  });
  on("pointerup", () => end(true));
  on("pointercancel", () => end(false));
  on("keydown", (event) => event.key === "Escape" && end(false));
  scroll();
}

/** The place nearest to the pointer, in the innermost item under it that can hold this one. */
function targetAt(doc, id, { clientX: x, clientY: y }) {
  const { parents, group } = doc.spec(id);
  const fits = (list) => list.group === group && parents.includes(doc.items.get(list.holder)?.kind);
  let list;
  for (let within = document.elementFromPoint(x, y); within && !list; within = within.parentElement) {
    list = [within, ...(within.item ? within.children : [])].find(fits);
  }
  if (!list) return null;
  const near = [...list.children].filter((child) => doc.shown.has(child.item));
  if (!near.length) return { element: list, side: "into", place: { parent: list.holder } };

  const distance = ({ left, right, top, bottom }) => Math.max(left - x, x - right, 0) + 4 * Math.max(top - y, y - bottom, 0);
  const boxes = near.map((element) => ({ element, box: element.getBoundingClientRect() }));
  const { element, box } = boxes.reduce((best, each) => (distance(each.box) < distance(best.box) ? each : best));
  if (element.item === id) return null;
  const isStacked = box.width > list.clientWidth * 0.6;
  const isBefore = isStacked ? y < box.top + box.height / 2 : x < box.left + box.width / 2;
  const side = (isStacked ? ["below", "above"] : ["right", "left"])[Number(isBefore)];
  const before = isBefore ? element.item : (element.nextElementSibling?.item ?? null);
  return { element, side, place: { parent: list.holder, before } };
}
