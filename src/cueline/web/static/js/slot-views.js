// Slots on the page. Each view follows its slot's state, reason and progress.
import { mediaUrl } from "./api.js";
import { fill, h, redraw } from "./dom.js";
import { acceptDrops } from "./files.js";
import { capitalised } from "./format.js";
import { icon } from "./icons.js";
import { pressed } from "./presses.js";
import { isUnfinished, renderSlot, uploadTake } from "./slot-actions.js";
import { slotProgress } from "./slot-progress.js";
import { openTakes } from "./takes.js";

const speaker = new Audio();
let showStopped = () => {};
speaker.addEventListener("pause", () => speaker.paused && showStopped());

function view(doc, id, slot, element, draw) {
  element.dataset.slot = slot;
  return doc.watch(id, element, ({ slots: { [slot]: held } }) => {
    if (!held) return;
    element.dataset.state = held.state;
    draw(held);
  });
}

const described = (label, { state, reason }) => `${label}: ${state}${reason ? ` (${reason})` : ""}`;

/** A picture, which opens its takes and accepts a dropped file. */
export function slotPicture(doc, id, slot, { label = capitalised(slot), width = 640 } = {}) {
  const [image, marks] = [h("span.image"), h("span.marks")];
  const onclick = pressed(() => openTakes(doc, id, slot, label));
  const element = h("button.picture", { onclick, title: "See the takes, or drop a picture here" }, image, slotProgress(doc, id, slot), marks);
  acceptDrops(element, ([file]) => uploadTake(doc, id, slot, file));
  return view(doc, id, slot, element, (held) => {
    element.ariaLabel = described(label, held);
    redraw(image, held.take?.sha256, (sha256) =>
      sha256 ? h("img", { src: mediaUrl(sha256, width), alt: "", loading: "lazy", draggable: false }) : icon("picture"),
    );
    redraw(marks, held, ({ state, pinned, takes }) => [
      !["ready", "empty"].includes(state) && h(`span.badge.${state}`, {}, capitalised(state)),
      (pinned || takes > 1) && h("span.badge.count", {}, pinned && icon("pin"), takes > 1 && `${takes} takes`),
    ]);
  });
}

/** A small button in the colour of the slot's state. A `quiet` one is hidden while it is empty. */
export function slotChip(doc, id, slot, { label = capitalised(slot), glyph = "sound", quiet } = {}) {
  const element = h("button", { onclick: pressed(() => openTakes(doc, id, slot, label)) }, icon(glyph));
  acceptDrops(element, ([file]) => uploadTake(doc, id, slot, file));
  return view(doc, id, slot, element, (held) => {
    element.className = `icon chip toned ${held.state}`;
    element.ariaLabel = element.title = described(label, held);
    element.hidden = held.state === "empty" && (quiet || !held.wants_render);
  });
}

/** Plays a slot's sound, and renders it first if it must. */
export function slotPlayer(doc, id, slot, { label = slot } = {}) {
  const element = h("button", { onclick: pressed(press) }, icon("play"));
  let awaited = false;

  async function press() {
    const held = doc.items.get(id).slots[slot];
    if (element.ariaPressed === "true") return speaker.pause();
    if (!held.wants_render) return held.take && play(held.take);
    awaited = true;
    await renderSlot(doc, id, slot);
  }

  function play(take) {
    showStopped();
    showStopped = () => showPlaying(false);
    speaker.src = mediaUrl(take.sha256);
    showPlaying(true);
    speaker.play().catch(() => showPlaying(false));
  }

  function showPlaying(playing) {
    element.ariaPressed = playing;
    fill(element, icon(playing ? "pause" : "play"));
  }

  acceptDrops(element, ([file]) => uploadTake(doc, id, slot, file));
  return view(doc, id, slot, element, (held) => {
    element.className = `icon chip toned ${held.state}`;
    element.ariaLabel = element.title = described(`Play ${label}`, held);
    element.disabled = !held.take && !held.wants_render;
    if (awaited && held.state === "ready") play(held.take);
    awaited &&= isUnfinished(held);
  });
}

/** Why an item's slots wait or have failed. A place in the queue needs no explaining. */
export function slotReasons(doc, id, slots = Object.keys(doc.spec(id).slots)) {
  const element = h(".reasons");
  return doc.watch(id, element, (item) => {
    const told = slots.filter((slot) => ![undefined, null, "queued"].includes(item.slots[slot]?.reason));
    redraw(element, told.map((slot) => [slot, item.slots[slot].state, item.slots[slot].reason]), (rows) =>
      rows.map(([slot, state, reason]) => h(`p.toned.${state}`, { title: reason }, `${capitalised(slot)}: ${reason}`)),
    );
  });
}
