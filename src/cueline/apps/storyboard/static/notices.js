// Says on a card what the timeline could not fit: a length, a trim, a transition or an offset.
import { h, redraw } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { readScenes } from "./play/live-timeline.js";

const MOST_SCENES = 60;
const cards = new Map();
let [notices, refresh] = [[]];

/** For a scene's or a shot's card. A shot's has its lines' and effects' too. */
export function cutNotices(doc, id) {
  const element = h(".cut-notices");
  refresh ??= follow(doc);
  cards.set(id, element);
  show(doc, id);
  refresh();
  return element;
}

function follow(doc) {
  let [known, isBehind] = [[], true];
  const read = coalesced(async () => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    const scenes = [...doc.shown].filter((id) => doc.items.get(id)?.kind === "scene").slice(0, MOST_SCENES);
    if (document.querySelector("dialog:is(.player, .cut)") || !scenes.length || (!isBehind && scenes.every((id) => known.includes(id)))) return;
    [known, isBehind] = [scenes, false];
    ({ notices } = await readScenes(doc, scenes));
    for (const [id, element] of cards) {
      if (!element.isConnected) cards.delete(id);
      else if (scenes.includes(id) || scenes.includes(doc.items.get(id).parent)) show(doc, id);
    }
  }, 400, 20);
  // A shot's length follows its lines and their takes too.
  doc.listen(document.body, ({ type }) => ["edited", "done", "reset"].includes(type) && (isBehind = true) && read());
  for (const type of ["scroll", "close"]) addEventListener(type, read, true);
  return read;
}

function show(doc, id) {
  const { kind, children } = doc.items.get(id);
  const own = [id, ...(kind === "shot" ? Object.values(children).flat() : [])];
  const messages = notices.filter(({ item }) => own.includes(item)).map(({ message }) => message);
  redraw(cards.get(id), messages, () => messages.map((message) => h("p.toned.stale", {}, message)));
}
