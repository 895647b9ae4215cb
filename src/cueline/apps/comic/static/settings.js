// The fields of a whole comic or volume.
import { dialog } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { labelledField } from "/static/js/fields.js";
import { ROOT } from "/static/js/live-document.js";

const SETTINGS = {
  series: {},
  number: {},
  author: {},
  language: { placeholder: "Such as en or ja" },
  style: { multiline: true },
  negative: { label: "Keep out of the art", multiline: true },
  art: { label: "Draw" },
  paper: { choices: ["comic", "a3", "a4", "a5", "b5", "letter"] },
  direction: { label: "Reading direction" },
  font: { placeholder: "Comic Neue, where it is installed" },
  proof_size: { label: "Proof size, in pixels a side" },
  final_size: { label: "Final size, in pixels a side" },
  guides: { label: "Guide the image engine with the stage" },
  final_from_proof: { label: "Start a final from its proof" },
  final_strength: { label: "How far it may stray, 0 to 1" },
};

export function openSettings(doc) {
  const own = Object.entries(SETTINGS).filter(([name]) => name in doc.spec(ROOT).fields);
  dialog("Settings", h(".form", {}, own.map(([name, options]) => labelledField(doc, ROOT, name, options))));
}
