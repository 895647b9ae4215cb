// Things that are dragged by a mouse, a finger or the arrow keys.
import { set } from "../dom.js";

const LEAST_PIXELS = 4;
const KEY_STEP = 0.02;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * `changeFor(by, event)` says what a drag asks for, where `by` is in shares of `surface`.
 * It is previewed on the way, and stored when the pointer or the key is let go. Escape drops it.
 */
export function draggable(handle, surface, staging, changeFor) {
  let change = null;
  let keyed = [0, 0];

  function move(by, event) {
    handle.classList.add("dragged");
    staging.preview((change = changeFor(by, event)));
  }

  function end(isKept) {
    handle.classList.remove("dragged");
    if (change) staging.set(isKept ? change : {});
    [change, keyed] = [null, [0, 0]];
  }

  function onpointerdown(start) {
    if (start.button || !start.isPrimary) return;
    start.stopPropagation();
    handle.focus({ preventScroll: true });
    handle.setPointerCapture(start.pointerId);
    const { width, height } = surface.getBoundingClientRect();
    const listening = new AbortController();
    const on = (type, hear) => handle.addEventListener(type, hear, { signal: listening.signal });
    on("pointermove", (event) => {
      const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (event.isPrimary && (change || Math.hypot(right, down) > LEAST_PIXELS)) move([right / width, down / height], event);
    });
    on("pointerup", () => end(true));
    on("keydown", (event) => event.key === "Escape" && listening.abort());
    on("lostpointercapture", () => {
      end(false);
      listening.abort();
    });
  }

  function onkeydown(event) {
    if (event.target !== handle || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape" && change) end(false);
    else if (ARROWS[event.key]) move((keyed = keyed.map((sum, axis) => sum + ARROWS[event.key][axis] * KEY_STEP * (event.shiftKey ? 4 : 1))), {});
    else return;
    event.preventDefault();
  }

  const endKeys = () => keyed.some(Boolean) && end(true);
  return set(handle, { onpointerdown, onkeydown, onkeyup: (event) => ARROWS[event.key] && endKeys(), onblur: endKeys });
}

/** Gives a function that keeps one handle in `parent` for each person, and calls `place(handle, person)`. */
export function personHandles(parent, make) {
  const handles = new Map();
  return (people, place) => {
    for (const [name, handle] of handles) {
      if (people.some((each) => each.name === name)) continue;
      handle.remove();
      handles.delete(name);
    }
    for (const person of people) {
      if (!handles.has(person.name)) handles.set(person.name, parent.appendChild(make(person.name)));
      place(handles.get(person.name), person);
    }
  };
}

export const percent = (share) => `${(share * 100).toFixed(2)}%`;
