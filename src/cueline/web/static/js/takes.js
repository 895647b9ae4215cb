// The dialog in which a slot's takes are compared, picked, added to and uploaded.
import { get, mediaUrl } from "./api.js";
import { dialog } from "./dialogs.js";
import { h, redraw } from "./dom.js";
import { coalesced } from "./events.js";
import { acceptDrops, chooseFiles, PICTURES } from "./files.js";
import { capitalised } from "./format.js";
import { button, icon } from "./icons.js";
import { cancelRenders, isUnfinished, leaveEmpty, pinTake, renderSlot, unpinTake, uploadTakes, useTake } from "./slot-actions.js";
import { slotProgress } from "./slot-progress.js";
import { silence } from "./speaker.js";
import { voiceName } from "./voices.js";

/** `extra` is put below the takes. */
export function openTakes(doc, id, slot, title = capitalised(slot), extra = null) {
  const { holds, rendered, required } = doc.spec(id).slots[slot];
  const [status, takes] = [h(".row"), h(`.takes.${holds ?? "any"}`)];
  const upload = (files) => uploadTakes(doc, id, slot, files);
  const remove = () => (rendered ? leaveEmpty(doc, id, slot) : pinTake(doc, id, slot, null));
  const look = ["image", "video"].includes(holds) && "wide";
  const element = acceptDrops(dialog(title, [status, slotProgress(doc, id, slot), takes, extra], { look }), upload);
  element.addEventListener("close", () => silence());

  // Imported when it is needed, since the stage's dialog opens this one.
  const direct = async () => (await import("./stage/dialog.js")).openStage(doc, id);
  const controls = (held) => [
    h(`span.badge.${held.state}`, {}, capitalised(held.state)),
    h("span.quiet.grow.reason", {}, held.explanation ? capitalised(held.explanation) : explanation(held)),
    held.state === "stale" && button("Keep it", () => pinTake(doc, id, slot, held.take.sha256), { glyph: "check" }),
    held.take && held.pinned && rendered && button("Unpin", () => unpinTake(doc, id, slot), { look: "plain" }),
    held.take && !(rendered && required) && button("Remove", remove, { look: "plain" }),
    holds === "image" && "staging" in doc.spec(id).fields && !document.querySelector("dialog.stage") && button("Direct…", direct, { glyph: "people" }),
    button("Upload", () => chooseFiles(upload, { accept: holds === "image" ? PICTURES : holds && `${holds}/*`, multiple: true }), { glyph: "upload" }),
    rendered && mainAction(doc, id, slot, held),
  ];
  const refresh = coalesced(async () => {
    const detail = await get(doc.slotUrl(id, slot));
    const state = [detail.all_takes, detail.take?.sha256];
    redraw(takes, state, ([all, current]) =>
      all.length
        ? all.map((take, index) => takeCard(take, index + 1, take.sha256 === current, () => useTake(doc, id, slot, take)))
        : h("p.empty.quiet", {}, `No takes yet. ${rendered ? "Render one, or drop" : "Drop"} a file here.`),
    );
  }, 50);
  doc.watch(id, element, (item) => {
    if (item.deleted) return element.close();
    redraw(status, item.slots[slot], controls);
    refresh();
  });
  return element;
}

function explanation({ state, pinned, take }) {
  if (pinned && !take) return "Removed, so rendering leaves it out";
  if (pinned) return "Pinned, so rendering leaves it alone";
  if (state === "stale") return "Something that it is made from has changed";
  return state === "ready" && take.placeholder && "The stage draws it until an image engine is set up";
}

function mainAction(doc, id, slot, held) {
  if (isUnfinished(held)) return button("Cancel render", () => cancelRenders(doc.name, id, slot));
  if (!held.wants_render && !held.pinned && (!held.take || held.take.placeholder)) return null;
  const anew = !held.wants_render && Boolean(held.take);
  const label = anew ? "New take" : held.state === "failed" ? "Try again" : "Render";
  return button(label, () => renderSlot(doc, id, slot, { anew }), { glyph: "render", look: "primary" });
}

function takeCard(take, number, isCurrent, pick) {
  const origin = take.uploaded ? "uploaded" : take.placeholder && "placeholder";
  const facts = [`Take ${number}`, origin, take.voice && voiceName(take.voice), take.seconds && `${take.seconds.toFixed(1)} s`].filter(Boolean);
  const choice = isCurrent ? h("span.badge.ready", {}, icon("check"), "In use") : button(`Use take ${number}`, pick);
  const words = take.words && h("p.words.said", { dir: "auto" }, `“${take.words}”`);
  const caption = h("figcaption.row", {}, h("span.grow.quiet", {}, facts.join(" · ")), choice);
  return h(isCurrent ? "figure.current" : "figure", {}, mediaView(take, mediaUrl(take.sha256, 1280), `Take ${number}`), words, caption);
}

export function mediaView({ media_type: type, text }, src, label) {
  const medium = type.split("/")[0];
  if (medium === "image") return h("img", { src, alt: label, loading: "lazy" });
  return medium === "text" ? h("p.words", {}, text) : h(medium, { src, controls: true, preload: "metadata", ariaLabel: label });
}
