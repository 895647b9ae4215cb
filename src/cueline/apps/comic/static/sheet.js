// A page or a cover as it will be printed: its art, under the lettering that the server sets.
import { get, path } from "/static/js/api.js";
import { arrange, fill, h, redraw } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { capitalised } from "/static/js/format.js";
import { button } from "/static/js/icons.js";
import { isUnfinished, unpinTake } from "/static/js/slot-actions.js";
import { slotProgress } from "/static/js/slot-progress.js";
import { slotPicture } from "/static/js/slot-views.js";
import { balloonHandles } from "./dragging.js";
import { position } from "./geometry.js";

/** `heading` is given the sheet's name. */
export function sheetView(doc, id, heading) {
  const [art, handles, problems] = [h(".art"), h(".handles"), h(".stack", { role: "status" })];
  const lettering = h("img.lettering", { alt: "", draggable: false });
  const paper = h(".sheet", {}, art, lettering, handles);
  const showBalloons = balloonHandles(doc, handles, lettering, () => refresh());
  const picked = pickedNotice(doc, id);
  let isBehind = true;

  const refresh = coalesced(async () => {
    isBehind = false;
    if (doc.items.get(id).deleted) return;
    const sheet = await get(doc.url + path`/items/${id}/sheet`);
    fill(heading, capitalised(sheet.name.replace("the ", "")));
    paper.style.aspectRatio = sheet.paper.join(" / ");
    art.classList.toggle("whole", !sheet.trimmed);
    showArt(doc, art, sheet, () => changed());
    picked.hidden = sheet.one_picture || sheet.art[0]?.item !== id;
    await showLettering(lettering, sheet.lettering);
    showBalloons(sheet);
    redraw(problems, sheet.problems, (all) => all.map((each) => h("p.notice", {}, each)));
  }, 100);

  // Any edit may move its words or change its number. One that is out of sight catches up later.
  const catchUp = () => isBehind && doc.shown.has(id) && refresh();
  const changed = () => {
    isBehind = true;
    catchUp();
  };
  const element = h(".proof.stack", {}, paper, picked, problems);
  new IntersectionObserver(([seen]) => seen.isIntersecting && isBehind && refresh()).observe(element);
  doc.listen(element, ({ type }) => ["edited", "reset"].includes(type) && changed());
  return doc.watch(id, element, changed);
}

function pickedNotice(doc, id) {
  const unpin = async () => {
    for (const slot of ["proof", "final"]) await unpinTake(doc, id, slot);
  };
  const text = h("span.grow", {}, "A take of the whole page is in use, so changes to its panels do not show.");
  return h(".notice.row", { hidden: true }, text, button("Use the panels", unpin));
}

/** The server chooses each picture, by the rule that it prints by. `changed` has it choose again. */
function showArt(doc, art, sheet, changed) {
  const old = new Map([...art.children].map((child) => [child.key, child]));
  const frames = sheet.art.map(({ item, slot, box, own }) => {
    const frame = old.get(item) ?? frameOf(doc, item, changed);
    frame.dataset.own = own ? slot : "";
    frame.shown = slot;
    frame.show();
    return position(frame, box, sheet.paper);
  });
  arrange(art, frames);
}

function frameOf(doc, id, changed) {
  const [picture, mark] = [h(".fill"), h(".mark")];
  const frame = h(".frame", { key: id, "data-art": id, show }, picture, slotProgress(doc, id, "final"), mark);
  let seen;

  function show() {
    const final = doc.items.get(id)?.slots.final;
    if (!final || !frame.shown) return;
    redraw(picture, frame.shown, (slot) => slotPicture(doc, id, slot, { width: 1280 }));
    redraw(mark, frame.shown === "proof" && markOf(final, frame.dataset.own), (text) => text && h("span.badge", {}, text));
  }

  return doc.watch(id, frame, ({ slots: { final } }) => {
    const now = JSON.stringify([final?.take?.sha256, final?.pinned]);
    if (seen && seen !== now) changed();
    seen = now;
    show();
  });
}

function markOf(final, isOwn) {
  if (isUnfinished(final)) return `Final ${final.state}`;
  return final.state === "failed" ? "Final failed" : isOwn && "Sketch";
}

async function showLettering(image, svg) {
  image.hidden = !svg;
  if (!svg || svg === image.svg) return;
  const old = image.src;
  Object.assign(image, { svg, src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  URL.revokeObjectURL(old);
}
