// The cast: each character's name, look, reference picture and voice.
import { get } from "./api.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { field, labelledField } from "./fields.js";
import { button } from "./icons.js";
import { itemList } from "./item-list.js";
import { ROOT } from "./live-document.js";
import { slotPicture, slotPlayer, slotReasons } from "./slot-views.js";
import { lookButton } from "./stage/look.js";
import { addItem, deleteItem } from "./structure.js";
import { suggestedLook } from "./suggested-look.js";
import { voiceName } from "./voices.js";

/** The document's own voices or, before its first render, those that it would get. */
export async function voicesOf(doc) {
  const own = doc.root.fields.speech_voices;
  if (own?.length) return own;
  const engines = await get("/api/engines");
  return engines.find((engine) => engine.default && engine.capability === "speech")?.offer.voices ?? [];
}

/** Pass `speaks: false` for a kind whose characters are only seen. */
export async function openCast(doc, { speaks = true } = {}) {
  const voices = speaks && (await voicesOf(doc));
  await doc.load(doc.root.children.cast);
  const build = (shell, id) => shell.append(...character(doc, id, voices));
  const cast = itemList(doc, ROOT, { selector: ".cast", shell: ".character", group: "cast", build });
  const add = () => addItem(doc, "character", { parent: ROOT }, { focus: "name" });
  const hint = h("p.quiet.grow", {}, "Whoever speaks joins the cast. A description goes into every picture they are in.");
  dialog("Cast", [cast, h(".row", {}, hint, button("Add character", add, { glyph: "add" }))], { look: "wide" });
}

function character(doc, id, voices) {
  const remove = button("Delete character", () => deleteItem(doc, id), { glyph: "trash", look: "icon" });
  const voice = voices && [labelledField(doc, id, "voice", { choices: voices, nameOf: voiceName, optional: true }), slotPlayer(doc, id, "preview")];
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
      voice && h(".row.voice", {}, voice),
      slotReasons(doc, id),
    ),
  ];
}
