// The locations: each one's name, description, set and reference picture.
import { dialog } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { field, labelledField } from "/static/js/fields.js";
import { button } from "/static/js/icons.js";
import { itemList } from "/static/js/item-list.js";
import { ROOT } from "/static/js/live-document.js";
import { slotPicture, slotReasons } from "/static/js/slot-views.js";
import { addItem, deleteItem } from "/static/js/structure.js";
import { suggestedLook } from "/static/js/suggested-look.js";

export async function openLocations(doc) {
  await doc.load(doc.root.children.locations);
  const build = (shell, id) => shell.append(...place(doc, id));
  const places = itemList(doc, ROOT, { selector: ".cast", shell: ".character", group: "locations", build });
  const add = () => addItem(doc, "location", { parent: ROOT }, { focus: "name" });
  const hint = h("p.quiet.grow", {}, "Scenes with the same place in their headings share one. Its description goes into all their pictures.");
  dialog("Locations", [places, h(".row", {}, hint, button("Add location", add, { glyph: "add" }))], { look: "wide" });
}

function place(doc, id) {
  const remove = button("Delete location", () => deleteItem(doc, id), { glyph: "trash", look: "icon" });
  return [
    slotPicture(doc, id, "reference", { label: "Reference picture", width: 320 }),
    h(
      ".stack",
      {},
      h(".row", {}, field(doc, id, "name", { inline: true, placeholder: "Name" }), remove),
      field(doc, id, "description", { multiline: true, placeholder: "What it looks like" }),
      h(
        ".row.voice",
        {},
        labelledField(doc, id, "setting", { optional: true }),
        labelledField(doc, id, "set", { label: "Drawn as", optional: true, placeholder: "Such as: kitchen" }),
      ),
      suggestedLook(doc, id),
      slotReasons(doc, id),
    ),
  ];
}
