// A scene's or a shot's breakdown. An empty field shows, in grey, what was read from the script.
import { get, path } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { labelledField } from "/static/js/fields.js";

const FORMS = {
  scene: {
    title: "Place, time and weather",
    fields: { location: { whole: true }, time: { label: "Time of day" }, weather: {}, number: { optional: true } },
    hint: "Time and weather carry on into CONTINUOUS and LATER scenes.",
  },
  shot: {
    title: "Who is in it",
    fields: { present: { label: "Who is there", whole: true }, subject: { label: "Whom or what it is of" }, framing: {} },
    hint: "Part names with commas, or type “nobody”. Who is there carries on into the next shots.",
  },
};

export function openBreakdown(doc, id) {
  const { title, fields, hint } = FORMS[doc.items.get(id).kind];
  const form = h(".form", {}, Object.entries(fields).map(([name, options]) => labelledField(doc, id, name, options)));
  const element = dialog(title, [form, h("p.quiet.small", {}, `Grey words are read from the script, until you type over them. ${hint}`)]);
  const showAnswers = coalesced(async () => {
    const answers = await get(doc.url + path`/items/${id}/breakdown`);
    for (const name of Object.keys(fields)) form.querySelector(`[name="${name}"]`).placeholder = answers[name];
  }, 100);
  doc.watch(id, element, (item) => (item.deleted ? element.close() : showAnswers()));
}
