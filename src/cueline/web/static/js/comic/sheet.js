// A page or a cover as it will be printed: its art, under the lettering that the server sets.
import { get, path } from "../api.js";
import { arrange, fill, h, redraw } from "../dom.js";
import { coalesced } from "../events.js";
import { capitalised } from "../format.js";
import { isUnfinished } from "../slot-actions.js";
import { slotPicture } from "../slot-views.js";
import { balloonHandles } from "./dragging.js";
import { position } from "./geometry.js";

const shownSlot = ({ final }) => (isUnfinished(final) || (final.take && !final.take.placeholder) ? "final" : "proof");

/** `heading` is given the sheet's name. */
export function sheetView(doc, id, heading) {
  const [art, handles, problems] = [h(".art"), h(".handles"), h(".stack", { role: "status" })];
  const lettering = h("img.lettering", { alt: "", draggable: false });
  const paper = h(".sheet", {}, art, lettering, handles);
  const showBalloons = balloonHandles(doc, handles, lettering, () => refresh());
  let isBehind = true;

  const refresh = coalesced(async () => {
    isBehind = false;
    if (doc.items.get(id).deleted) return;
    const sheet = await get(doc.url + path`/items/${id}/sheet`);
    fill(heading, capitalised(sheet.name.replace("the ", "")));
    paper.style.aspectRatio = sheet.paper.join(" / ");
    showArt(doc, art, sheet, sheet.one_picture ? { [id]: [0, 0, ...sheet.paper] } : sheet.panels);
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
  const element = h(".proof.stack", {}, paper, problems);
  new IntersectionObserver(([seen]) => seen.isIntersecting && isBehind && refresh()).observe(element);
  doc.listen(element, ({ type }) => ["edited", "reset"].includes(type) && changed());
  return doc.watch(id, element, changed);
}

function showArt(doc, art, sheet, boxes) {
  const old = new Map([...art.children].map((child) => [child.key, child]));
  const frame = ([id, box]) => position(old.get(id) ?? pictureOf(doc, id), box, sheet.paper);
  arrange(art, Object.entries(boxes).map(frame));
}

function pictureOf(doc, id) {
  const element = h(".frame", { key: id });
  return doc.watch(id, element, ({ slots }) =>
    redraw(element, shownSlot(slots), (slot) => slotPicture(doc, id, slot, { width: 1280 })),
  );
}

async function showLettering(image, svg) {
  image.hidden = !svg;
  if (!svg || svg === image.svg) return;
  const old = image.src;
  Object.assign(image, { svg, src: URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })) });
  await image.decode();
  URL.revokeObjectURL(old);
}
