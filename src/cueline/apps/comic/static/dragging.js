// Handles over the lettering, by which a balloon or its tail is moved: by pointer, or arrow keys.
import { arrange, h } from "/static/js/dom.js";
import { reveal } from "/static/js/item-list.js";
import { attempt } from "/static/js/toasts.js";
import { centreOf, position, within } from "./geometry.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP_POINTS = 4;
const CLICK_PIXELS = 4;
// Each move is saved after the one before it.
let saves = Promise.resolve();

/** Returns a function that shows a sheet's handles in `holder`. */
export function balloonHandles(doc, holder, lettering, refresh) {
  return (sheet) => {
    const old = new Map([...holder.children].map((child) => [child.key, child]));
    function placed(balloon, field, box) {
      const key = `${field} ${balloon.id}`;
      const element = old.get(key) ?? handle(doc, balloon.id, field, key, lettering, refresh);
      Object.assign(element, { box, panel: sheet.panels[balloon.panel], paper: sheet.paper });
      if (!element.isMoving) element.classList.remove("lifted");
      return element.isMoving ? element : position(element, box, sheet.paper);
    }
    const handlesOf = (balloon) => [
      placed(balloon, "centre", balloon.box),
      balloon.tail && placed(balloon, "tail", [...balloon.tail, 0, 0]),
    ];
    arrange(holder, sheet.balloons.flatMap(handlesOf).filter(Boolean));
  };
}

function handle(doc, id, field, key, lettering, refresh) {
  const what = field === "tail" ? "the tail" : "the balloon";
  const title = `Move ${what}: drag, or press the arrow keys`;
  const element = h(`button.handle.${field}`, { key, title, ariaLabel: title, "data-balloon": id, isMoving: 0 });
  const moved = ([across, down]) => [element.box[0] + across, element.box[1] + down, ...element.box.slice(2)];

  function save(by) {
    element.box = moved(by);
    position(element, element.box, element.paper);
    const to = within(centreOf(element.box), element.panel);
    element.isMoving += 1;
    saves = saves.then(async () => {
      await attempt(() => doc.edit({ op: "change", item: id, fields: { [field]: to } }));
      element.isMoving -= 1;
      refresh();
    });
  }

  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter") reveal(id, '[name="text"]');
    else if (STEPS[event.key]) save(STEPS[event.key].map((step) => step * STEP_POINTS));
    else return;
    event.preventDefault();
  });
  element.addEventListener("pointerdown", (start) => {
    if (start.button !== 0) return;
    const scale = lettering.clientWidth / element.paper[0];
    const travel = (event) => [(event.clientX - start.clientX) / scale, (event.clientY - start.clientY) / scale];
    let isDragged = false;
    element.setPointerCapture(start.pointerId);
    const ended = new AbortController();
    const on = (type, listener) => element.addEventListener(type, listener, { signal: ended.signal });
    on("pointermove", (event) => {
      if (!isDragged && Math.hypot(...travel(event)) * scale < CLICK_PIXELS) return;
      if (!isDragged) lift(element, lettering, scale);
      isDragged = true;
      position(element, moved(travel(event)), element.paper);
    });
    const end = (event) => {
      ended.abort();
      if (!isDragged) return event.type === "pointerup" && reveal(id, '[name="text"]');
      element.isMoving -= 1;
      if (event.type === "pointerup") save(travel(event));
      else refresh();
    };
    on("pointerup", end);
    on("pointercancel", end);
  });
  return element;
}

/** The handle shows its own piece of the lettering, so that the words go with the pointer. */
function lift(element, lettering, scale) {
  element.isMoving += 1;
  element.classList.add("lifted");
  element.style.setProperty("--lettering", `url("${lettering.src}")`);
  element.style.backgroundSize = `${lettering.clientWidth}px`;
  element.style.backgroundPosition = `${-element.box[0] * scale}px ${-element.box[1] * scale}px`;
}
