// The running order's own fields. Each is saved when it is left.
import { voicesOf } from "../cast.js";
import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { labelledField } from "../fields.js";
import { ROOT } from "../live-document.js";
import { attempt } from "../toasts.js";
import { nameOf } from "./order.js";

const PLANTED = ["link", "ident", "time"];
const TRIGGERS = { every_tracks: "Every so many tracks", every_minutes: "Every so many minutes", at_minutes: "At minutes past the hour" };
const PLACEHOLDERS = "{station} {time} {previous_title} {previous_artist} {next_title} {next_artist}";

export async function openSettings(doc) {
  const setting = (name, options) => labelledField(doc, ROOT, name, options);
  const form = h(
    ".form",
    {},
    setting("mode", { label: "Air mode" }),
    setting("linger_seconds", { label: "Play on, unheard (s)" }),
    setting("crossfade_seconds", { label: "Crossfade (s)" }),
    setting("welcome_cooldown_seconds", { label: "Between welcomes (s)" }),
    setting("narrator_voice", { label: "Voice", choices: await voicesOf(doc), optional: true }),
    setting("timezone", { label: "Time zone", placeholder: "The server's", optional: true }),
    setting("persona", { label: "Persona, for a text engine", multiline: true, placeholder: "Leave it empty, and the templates speak." }),
    setting("pronunciations", { multiline: true, placeholder: "Sade = Shah-day" }),
  );
  const hint = h("p.quiet.small", {}, `One on each line. They can say: ${PLACEHOLDERS}`);
  const parts = [form, h("h3", {}, "Planted breaks"), rules(doc), h("div", {}, h("h3", {}, "Templates"), hint), templates(doc)];
  dialog("Settings", parts, { look: "wide" });
}

const save = (doc, fields) => attempt(() => doc.edit({ op: "change", item: ROOT, fields }));

/** A row for each rule, and an empty one for each type of break that has none. */
function rules(doc) {
  const stored = doc.root.fields.breaks;
  const rows = [...stored, ...PLANTED.filter((type) => !stored.some((rule) => rule.type === type)).map((type) => ({ type }))].map((rule) => ({ ...rule }));
  const isSet = (rule) => Object.keys(TRIGGERS).some((name) => String(rule[name] ?? ""));

  function cell(rule, [name, label]) {
    const input = h("input", { value: [rule[name] ?? []].flat().join(", "), ariaLabel: `${nameOf(rule.type)}: ${label.toLowerCase()}` });
    input.onchange = () => {
      rule[name] = name === "at_minutes" ? input.value.split(/[\s,]+/).filter(Boolean) : input.value.trim() || null;
      save(doc, { breaks: rows.filter(isSet) });
    };
    return h("td", {}, input);
  }

  const headings = h("tr", {}, ["Break", ...Object.values(TRIGGERS)].map((label) => h("th", {}, label)));
  const row = (rule) => h("tr", {}, h("th", { scope: "row" }, nameOf(rule.type)), Object.entries(TRIGGERS).map((each) => cell(rule, each)));
  return h("table.rules", {}, headings, rows.map(row));
}

function templates(doc) {
  const current = () => doc.root.fields.templates;
  const editor = ([type, lines]) => {
    const text = h("textarea", { value: lines.join("\n"), dir: "auto" });
    text.onchange = () => save(doc, { templates: { ...current(), [type]: text.value.split("\n").filter((line) => line.trim()) } });
    return h("label.labelled", {}, h("span", {}, nameOf(type)), text);
  };
  return h(".stack.templates", {}, Object.entries(current()).map(editor));
}
