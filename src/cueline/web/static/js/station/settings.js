// The running order's own fields.
import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { labelledField } from "../fields.js";
import { ROOT } from "../live-document.js";

export function openSettings(doc) {
  const setting = (name, options) => labelledField(doc, ROOT, name, options);
  const voices = doc.root.fields.speech_voices;
  const form = h(
    ".form",
    {},
    setting("mode", { label: "On air" }),
    setting("linger_seconds", { label: "Linger after the last listener (s)" }),
    setting("crossfade_seconds", { label: "Crossfade (s)" }),
    setting("welcome_cooldown_seconds", { label: "Least time between welcomes (s)" }),
    setting("narrator_voice", { label: "Voice", choices: voices, optional: true }),
    setting("timezone", { label: "Time zone", placeholder: "The server's" }),
    setting("persona", { label: "Persona, for a text engine", multiline: true, placeholder: "Leave it empty, and the templates speak." }),
    setting("breaks", { label: "Planted breaks", multiline: true }),
    setting("templates", { multiline: true }),
    setting("pronunciations", { multiline: true }),
  );
  dialog("Settings", form, { look: "wide" });
}
