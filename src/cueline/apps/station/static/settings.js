// The running order's own fields. Each is saved when it is left, and a refused one holds up no other.
import { voicesOf } from "/static/js/cast.js";
import { dialog } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { labelledField } from "/static/js/fields.js";
import { savesItself, showRefusal } from "/static/js/forms.js";
import { ROOT } from "/static/js/live-document.js";
import { afterSaves } from "/static/js/saves.js";
import { toast } from "/static/js/toasts.js";
import { voiceName } from "/static/js/voices.js";
import { nameOf } from "./rows.js";

const PLANTED = ["link", "ident", "time"];
const TRIGGERS = { every_tracks: "Every so many tracks", every_minutes: "Every so many minutes", at_minutes: "At minutes past the hour" };
const PLACEHOLDERS = "{station} {time} {previous_title} {previous_artist} {next_title} {next_artist}";
const MODES = [["audience", "While someone listens"], ["always", "All the time"]];
const ORDERS = [[true, "Shuffled"], [false, "In order"]];
// Templates that were refused, by type of break. They come back when the dialog is opened again.
const refused = new Map();

export async function openSettings(doc) {
  const setting = (name, options) => labelledField(doc, ROOT, name, options);
  const change = oneAtATime(doc);
  const choice = (name, label, choices) => {
    const control = h("select", { ariaLabel: label }, choices.map(([value, text]) => h("option", { selected: value === doc.root.fields[name] }, text)));
    return labelled(label, savesItself(control, () => change(name, () => choices[control.selectedIndex][0])));
  };
  const form = h(
    ".form.station-settings",
    {},
    choice("mode", "On air", MODES),
    choice("shuffle", "Songs", ORDERS),
    setting("narrator_voice", { label: "Voice", choices: await voicesOf(doc), nameOf: voiceName, optional: true }),
    setting("timezone", { label: "Time zone", placeholder: "The server's", optional: true }),
    setting("crossfade_seconds", { label: "Seconds of crossfade" }),
    setting("linger_seconds", { label: "Seconds on air unheard" }),
    setting("welcome_cooldown_seconds", { label: "Seconds between welcomes" }),
    setting("persona", { label: "Persona, for a text engine", multiline: true, placeholder: "Leave it empty, and the templates speak." }),
    setting("pronunciations", { multiline: true, placeholder: "Sade = Shah-day" }),
  );
  const hint = h("p.quiet.small", {}, `One on each line. They can say: ${PLACEHOLDERS}`);
  const parts = [form, h("h3", {}, "Planted breaks"), rules(doc, change), h("div", {}, h("h3", {}, "Templates"), hint), templates(doc, change)];
  const remind = () => refused.size && toast("A template was not saved.", { failed: true, action: { label: "Mend it", run: () => openSettings(doc) } });
  dialog("Settings", parts, { look: "wide" }).addEventListener("close", () => afterSaves(remind));
}

const labelled = (label, control) => h("div", {}, h("label.labelled", {}, h("span", {}, label), control));

/** Several controls share one field, so each change is made from what the one before has stored. */
function oneAtATime(doc) {
  let last = Promise.resolve();
  return (name, update) => {
    const edit = () => doc.edit({ op: "change", item: ROOT, fields: { [name]: update(doc.root.fields[name]) } });
    last = last.then(edit, edit);
    return last.catch((error) => refuse(error.message.replace(`${name}: `, ""), error.code));
  };
}

function refuse(reason, code = "invalid_input") {
  throw Object.assign(new Error(reason[0].toUpperCase() + reason.slice(1)), { code });
}

/** A row for each rule, and an empty one for each type of break that has none. */
function rules(doc, change) {
  const stored = doc.root.fields.breaks;
  const rows = [...stored, ...PLANTED.filter((type) => !stored.some((rule) => rule.type === type)).map((type) => ({ type }))].map((rule) => ({ ...rule }));
  const isSet = (rule) => Object.keys(TRIGGERS).some((name) => String(rule[name] ?? ""));

  function cell(rule, [name, label]) {
    const input = h("input", { value: [rule[name] ?? []].flat().join(", "), ariaLabel: `${nameOf(rule.type)}: ${label.toLowerCase()}` });
    const save = () => {
      rule[name] = READ[name](input.value.trim());
      return change("breaks", () => rows.filter(isSet));
    };
    return h("td", {}, savesItself(input, save));
  }

  const headings = h("tr", {}, ["Break", ...Object.values(TRIGGERS)].map((label) => h("th", {}, label)));
  const row = (rule) => h("tr", {}, h("th", { scope: "row" }, nameOf(rule.type)), Object.entries(TRIGGERS).map((each) => cell(rule, each)));
  return h("table.rules", {}, headings, rows.map(row));
}

const READ = {
  every_tracks: (text) => (text ? numberIn(text, (count) => Number.isSafeInteger(count) && count > 0, "Give a whole number, 1 or more.") : null),
  every_minutes: (text) => (text ? numberIn(text.replace(",", "."), (count) => Number.isFinite(count) && count > 0, "Give a number above 0.") : null),
  at_minutes: (text) => (text.match(/[^\s,]+/g) ?? []).map((each) => numberIn(each, isMinute, "Give minutes from 0 to 59, such as 0, 30.")),
};
const isMinute = (minute) => Number.isInteger(minute) && minute >= 0 && minute < 60;
const numberIn = (text, isValid, reason) => (isValid(Number(text)) ? Number(text) : refuse(reason));

function templates(doc, change) {
  const editor = ([type, lines]) => {
    const draft = refused.get(type);
    const text = h("textarea", { value: draft?.typed ?? lines.join("\n"), dir: "auto" });

    async function save() {
      const typed = text.value;
      try {
        await change("templates", (stored) => ({ ...stored, [type]: typed.split("\n").filter((line) => line.trim()) }));
        refused.delete(type);
      } catch (error) {
        refused.set(type, { typed, reason: error.message });
        throw error;
      }
    }

    const element = labelled(nameOf(type), savesItself(text, save));
    showRefusal(text, draft?.reason);
    return element;
  };
  return h(".stack.templates", {}, Object.entries(doc.root.fields.templates).map(editor));
}
