// Says on a shot's card when its speech does not fit the length that was set.
import { get } from "/static/js/api.js";
import { h } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";

const MOST_ASKED = 100;
const notes = new Map();
let refresh;

export function overrunNote(doc, id) {
  const element = h("p.overrun.toned.stale", { hidden: true });
  refresh ??= follow(doc);
  notes.set(id, element);
  return doc.watch(id, element, ({ fields }) => {
    if (fields.seconds) refresh();
    else element.hidden = true;
  });
}

function follow(doc) {
  const read = coalesced(async () => {
    const timed = [...doc.shown].filter((id) => notes.has(id) && doc.items.get(id).fields.seconds).slice(0, MOST_ASKED);
    const overruns = timed.length ? await get(`${doc.url}/overruns`, timed.map((id) => ["id", id])) : {};
    for (const id of timed) show(notes.get(id), doc.items.get(id).fields.seconds, overruns[id]);
  }, 400);
  // A shot's length follows its lines and their takes too.
  doc.listen(document.body, ({ type }) => ["edited", "done", "reset"].includes(type) && read());
  addEventListener("scroll", read);
  return () => requestAnimationFrame(() => setTimeout(read));
}

function show(element, wanted, seconds) {
  element.hidden = !(wanted && seconds);
  if (element.hidden) return;
  element.textContent = seconds > wanted + 0.05 ? `Lasts ${seconds.toFixed(1)} s, to finish its dialogue` : `Its narration is cut short, to fit ${wanted} s`;
}
