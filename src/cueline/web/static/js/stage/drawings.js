// Has the stage draw what it can without being asked: first what is on screen, then the rest.
import { post } from "../api.js";
import { coalesced } from "../events.js";

const LOOK_MILLISECONDS = 250;
const PAUSE_MILLISECONDS = 2500;

export function keepDrawn(doc) {
  const asked = new Map();
  let isBehind = true;
  let lastEdit = 0;

  const look = coalesced(async () => {
    const awaiting = [...doc.shown].map((id) => doc.items.get(id)).filter((item) => item && asked.get(item.id) !== item.event && isUndrawn(item));
    for (const { id, event } of awaiting) asked.set(id, event);
    if (awaiting.length) return void (await post(`${doc.url}/drawings`, { items: awaiting.slice(0, 500).map(({ id }) => id) }));
    // Going through a whole script would slow whoever is editing or directing.
    const isQuiet = performance.now() - lastEdit > PAUSE_MILLISECONDS && !document.querySelector("dialog.stage");
    if (!isBehind || !isQuiet) return;
    isBehind = false;
    post(`${doc.url}/drawings`, {}).catch(({ code }) => (isBehind ||= code === "offline"));
  }, 0);

  doc.listen(document.body, ({ type }) => {
    if (["edited", "reset"].includes(type)) [isBehind, lastEdit] = [true, performance.now()];
  });
  setInterval(() => document.hidden || look(), LOOK_MILLISECONDS);
}

const isUndrawn = ({ slots }) => Object.values(slots).some(({ drawing_due: isDue, state }) => isDue && ["empty", "stale"].includes(state));
