// Slots on the page. Each view follows its slot's state, reason and progress.
import { mediaUrl } from "./api.js";
import { fill, h, redraw } from "./dom.js";
import { acceptDrops } from "./files.js";
import { capitalised } from "./format.js";
import { button, icon } from "./icons.js";
import { updateFromDrop } from "./import-outcomes.js";
import { isScript } from "./importing.js";
import { pressed } from "./presses.js";
import { isUnfinished, pinTake, renderSlot, switchEngine, uploadTakes } from "./slot-actions.js";
import { slotProgress } from "./slot-progress.js";
import { playSound, silence } from "./speaker.js";
import { openStage } from "./stage/dialog.js";
import { openTakes } from "./takes.js";
import { toast } from "./toasts.js";

function view(doc, id, slot, element, draw) {
  element.dataset.slot = slot;
  return doc.watch(id, element, ({ slots: { [slot]: held } }) => {
    if (!held) return;
    element.dataset.state = held.state;
    element.toggleAttribute("data-pinned", held.pinned);
    draw(held);
  });
}

const described = (label, { state, explanation }) => `${label}: ${state}${explanation ? ` (${explanation})` : ""}`;

/** A folder or a script is for the whole page, though pictures cover most of that. */
function acceptTakes(element, doc, id, slot) {
  acceptDrops(element, (files) => {
    if (files.some(({ name }) => name.includes("/")) && doc.placeFiles?.(files)) return;
    const takesOnlyMedia = ["image", "audio", "video"].includes(doc.spec(id).slots[slot].holds);
    return takesOnlyMedia && files.some(isScript) ? updateFromDrop(doc, files) : uploadTakes(doc, id, slot, files);
  });
}

/** A picture, which opens its takes, or the stage if that draws it, and accepts a dropped file. */
export function slotPicture(doc, id, slot, { label = capitalised(slot), width = 640 } = {}) {
  const [image, marks] = [h("span.image"), h("span.marks")];
  const onclick = pressed(() => (doc.items.get(id).slots[slot].drawn ? openStage(doc, id) : openTakes(doc, id, slot, label)));
  const element = h("button.picture", { onclick }, image, slotProgress(doc, id, slot), marks);
  acceptTakes(element, doc, id, slot);
  return view(doc, id, slot, element, (held) => {
    element.ariaLabel = described(label, held);
    element.title = `${held.drawn ? "Direct it" : "See the takes"}, or drop a picture here`;
    element.toggleAttribute("data-redrawing", held.drawing_due);
    redraw(image, held.take?.sha256, (sha256) =>
      sha256 ? h("img", { src: mediaUrl(sha256, width), alt: "", loading: "lazy", draggable: false }) : icon("picture"),
    );
    redraw(marks, held, ({ state, pinned, takes }) => [
      !["ready", "empty"].includes(state) && h(`span.badge.${state}`, {}, capitalised(state)),
      ((pinned && held.take) || takes > 1) && h("span.badge.count", {}, pinned && icon("pin"), takes > 1 && `${takes} takes`),
    ]);
  });
}

/** A small button in the colour of the slot's state. A `quiet` one is hidden while it is empty. */
export function slotChip(doc, id, slot, { label = capitalised(slot), glyph = "sound", quiet } = {}) {
  const element = h("button", { onclick: pressed(() => openTakes(doc, id, slot, label)) }, icon(glyph));
  acceptTakes(element, doc, id, slot);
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
    if (element.ariaPressed === "true") return silence();
    if (!held.wants_render) return held.take ? play(held.take) : toast("There is nothing to say here yet.");
    await renderSlot(doc, id, slot);
    awaited = true;
    playIfAwaited(doc.items.get(id).slots[slot]);
  }

  function playIfAwaited(held) {
    if (awaited && held?.state === "ready") play(held.take);
    awaited &&= isUnfinished(held);
  }

  const play = (take) => playSound(mediaUrl(take.sha256), showPlaying);

  function showPlaying(playing) {
    element.ariaPressed = playing;
    fill(element, icon(playing ? "pause" : "play"));
  }

  acceptTakes(element, doc, id, slot);
  return view(doc, id, slot, element, (held) => {
    element.className = `icon chip toned ${held.state}`;
    element.ariaLabel = element.title = described(`Play ${label}`, held);
    // Not disabled, since words may have been typed that are not saved yet.
    element.classList.toggle("silent", !held.take && !held.wants_render);
    playIfAwaited(held);
  });
}

/** Why an item's slots wait or have failed, and which of its picks are stale. A place in the queue needs no explaining. */
export function slotReasons(doc, id, slots = Object.keys(doc.spec(id).slots)) {
  const element = h(".reasons");

  function reason([slot, { state, explanation, pinned, uploaded, take, switch: capability }]) {
    const mend = capability && button("Switch…", () => switchEngine(doc, capability));
    if (!pinned) return h(`p.row.toned.${state}`, { title: explanation }, h("span.grow", {}, `${capitalised(slot)}: ${explanation}`), mend);
    const keep = button("Keep it", () => pinTake(doc, id, slot, take.sha256));
    return h("p.toned.stale.row", {}, h("span.grow", {}, `Changed since you ${uploaded ? "uploaded" : "picked"} its ${slot}`), keep);
  }

  return doc.watch(id, element, (item) => {
    const told = slots.filter((slot) => item.slots[slot]?.reason && item.slots[slot].code !== "queued");
    redraw(element, told.map((slot) => [slot, item.slots[slot]]), (rows) => rows.map(reason));
  });
}
