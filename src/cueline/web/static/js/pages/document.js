// The page of a kind that has none of its own, drawn from what the kind declares.
import { menuButton } from "../dialogs.js";
import { h } from "../dom.js";
import { openExport } from "../export.js";
import { labelledField } from "../fields.js";
import { capitalised } from "../format.js";
import { grip } from "../grip.js";
import { documentEntries } from "../history/menu.js";
import { button } from "../icons.js";
import { itemList } from "../item-list.js";
import { ROOT } from "../live-document.js";
import { slotChip, slotPicture, slotReasons } from "../slot-views.js";
import { addItem, structureEntries } from "../structure.js";
import { fillToolbar, openDocument } from "../toolbar.js";

const GLYPHS = { audio: "sound", video: "film" };
const doc = await openDocument();

function build(shell, id) {
  const { kind } = doc.items.get(id);
  const slots = Object.entries(doc.spec(id).slots);
  const chip = ([slot, { holds }]) => holds !== "image" && slotChip(doc, id, slot, { glyph: GLYPHS[holds] ?? "speech" });
  const picture = ([slot, { holds }]) => holds === "image" && slotPicture(doc, id, slot);
  const menu = menuButton(`${capitalised(kind)} actions`, () => structureEntries(doc, id));
  const header = h(".row", {}, grip(doc, id), h("h2.grow", {}, capitalised(kind)), slots.map(chip), menu);
  shell.append(header, h(".pictures", {}, slots.map(picture)), slotReasons(doc, id), ...contents(id));
}

function contents(id) {
  const { kind, children } = doc.items.get(id);
  const held = Object.entries(doc.kind.items).filter(([, { parents }]) => parents.includes(kind));
  const adder = ([each]) => button(`Add ${each}`, () => addItem(doc, each, { parent: id }), { glyph: "add", look: "plain" });
  return [
    h(".form", {}, Object.keys(doc.spec(id).fields).map((name) => labelledField(doc, id, name))),
    ...Object.keys(children).map((group) => itemList(doc, id, { selector: ".stack", shell: ".any-item.panel.stack", group, build })),
    h(".row", {}, held.map(adder)),
  ];
}

fillToolbar(doc, menuButton("More", () => documentEntries(doc)), button("Export", () => openExport(doc), { glyph: "download" }));
document.getElementById("main").append(...contents(ROOT));
