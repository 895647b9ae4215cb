// A scene's or a shot's breakdown. An empty field shows, in grey, what was read from the script.
import { get, path } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { h, redraw } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { labelledField } from "/static/js/fields.js";
import { button } from "/static/js/icons.js";
import { isUnfinished, renderSlot } from "/static/js/slot-actions.js";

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
  const element = dialog(title, [form, h("p.quiet.small", {}, `Grey words are read from the script, until you type over them. ${hint}`), doc.items.get(id).kind === "shot" && secondOpinion(doc, id, fields)]);
  const showAnswers = coalesced(async () => {
    const answers = await get(doc.url + path`/items/${id}/breakdown`);
    for (const name of Object.keys(fields)) form.querySelector(`[name="${name}"]`).placeholder = answers[name];
  }, 100);
  doc.watch(id, element, (item) => (item.deleted ? element.close() : showAnswers()));
}

/** What a text engine would change, which is set only if it is used. */
function secondOpinion(doc, id, labels) {
  const [offer, actions] = [h(".stack"), h(".actions")];
  const show = coalesced(async () => {
    if (doc.items.get(id).slots.breakdown?.state !== "ready") return offer.replaceChildren();
    try {
      const fields = await get(doc.url + path`/items/${id}/suggested-breakdown`);
      const rows = Object.entries(fields).map(([name, value]) => h("div", {}, `${labels[name].label ?? "Framing"}: ${value}`));
      const use = button("Use it", () => doc.edit({ op: "change", item: id, fields }), { look: "primary" });
      offer.replaceChildren(...(rows.length ? [h(".panel.words", {}, rows), h(".row", {}, use)] : [h("p.quiet.small", {}, "The engine agrees with these.")]));
    } catch (error) {
      offer.replaceChildren(h("p.quiet.small", {}, error.message));
    }
  }, 100);
  const ask = (held) => [
    h("span.quiet.small.grow", {}, held.explanation),
    Object.assign(button("Suggest a breakdown", () => renderSlot(doc, id, "breakdown", { anew: !held.wants_render })), { disabled: isUnfinished(held) || !(held.wants_render || held.take) }),
  ];
  return doc.watch(id, h(".stack", {}, offer, actions), (shot) => {
    if (shot.deleted) return;
    redraw(actions, shot.slots.breakdown, ask);
    show();
  });
}
