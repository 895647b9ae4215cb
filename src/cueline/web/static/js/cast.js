// The cast: each character's name, look, reference picture and voice.
import { get } from "./api.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { field, labelledField } from "./fields.js";
import { button } from "./icons.js";
import { itemList } from "./item-list.js";
import { ROOT } from "./live-document.js";
import { slotPicture, slotReasons } from "./slot-views.js";
import { lookButton } from "./stage/look.js";
import { addItem, deleteItem } from "./structure.js";
import { suggestedLook } from "./suggested-look.js";
import { voiceBar, voiceControls } from "./voice-picker.js";

/** The document's own voices or, before its first render, those that it would get. */
export async function voicesOf(doc) {
  const own = doc.root.fields.speech_voices;
  if (own?.length) return own;
  const engines = await get("/api/engines");
  return engines.find((engine) => engine.default && engine.capability === "speech")?.offer.voices ?? [];
}

/** Pass `speaks: false` for a kind whose characters are only seen. */
export async function openCast(doc, { speaks = true } = {}) {
  const engines = speaks && (await get("/api/engines"));
  await doc.load(doc.root.children.cast);
  const build = (shell, id) => shell.append(...character(doc, id, speaks));
  const cast = itemList(doc, ROOT, { selector: ".cast", shell: ".character", group: "cast", build });
  const add = () => addItem(doc, "character", { parent: ROOT }, { focus: "name" });
  const hint = h("p.quiet.grow", {}, "Whoever speaks joins the cast. A description goes into every picture they are in.");
  dialog("Cast", [speaks && voiceBar(doc, engines), cast, h(".row", {}, hint, button("Add character", add, { glyph: "add" }))], { look: "wide" });
}

function character(doc, id, speaks) {
  const remove = button("Delete character", () => deleteItem(doc, id), { glyph: "trash", look: "icon" });
  return [
    h(".stack", {}, lookButton(doc, id), slotPicture(doc, id, "reference", { label: "Reference picture", width: 320 })),
    h(
      ".stack",
      {},
      h(".row", {}, field(doc, id, "name", { inline: true, placeholder: "Name" }), remove),
      field(doc, id, "description", { multiline: true, placeholder: "What they look like" }),
      h(
        ".row.voice",
        {},
        labelledField(doc, id, "age"),
        labelledField(doc, id, "gender", { optional: true }),
        labelledField(doc, id, "aliases", { label: "Also called", listed: true }),
      ),
      suggestedLook(doc, id),
      speaks && voiceControls(doc, id),
      slotReasons(doc, id),
    ),
  ];
}
