// The look and sound of the whole board.
import { dialog } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { labelledField } from "/static/js/fields.js";
import { ROOT } from "/static/js/live-document.js";
import { voiceControls } from "/static/js/voice-picker.js";

export function openStyle(doc) {
  const settings = {
    style: { label: "Style of every picture", multiline: true },
    negative: { label: "Keep out of the pictures", multiline: true, placeholder: "Such as: text, watermark" },
    guides: { label: "Guide the image engine with the stage" },
    aspect: { label: "Aspect ratio", choices: ["16:9", "1.85:1", "2.39:1", "4:3", "1:1", "4:5", "9:16"] },
    resolution: { choices: [360, 540, 720, 1080, 2160] },
    fps: { label: "Frames a second" },
    narration: { label: "Read descriptions aloud" },
    author: {},
    pronunciations: { multiline: true, placeholder: "One on each line, such as: Siobhan = Shiv-awn" },
  };
  const fields = Object.entries(settings).map(([name, options]) => labelledField(doc, ROOT, name, options));
  dialog("Style", [h(".form", {}, fields), voiceControls(doc, ROOT), h("p.quiet.small", {}, "A change marks what it affects as stale. Nothing is rendered until you ask.")]);
}
