// The rest of a shot: camera, notes, and what the image engine is asked.
import { get, path, post } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { h, redraw } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { labelledField } from "/static/js/fields.js";
import { button } from "/static/js/icons.js";
import { isUnfinished, renderSlot } from "/static/js/slot-actions.js";

export function openDetails(doc, id) {
  const url = doc.url + path`/items/${id}`;
  const [composed, suggestion] = [h("p.quiet.small.words"), h(".stack")];
  const form = h(
    ".form",
    {},
    labelledField(doc, id, "number", { optional: true }),
    labelledField(doc, id, "camera", { placeholder: "Such as: slow push in" }),
    labelledField(doc, id, "notes", { multiline: true, placeholder: "For the crew. They are neither drawn nor spoken." }),
    labelledField(doc, id, "prompt", { multiline: true, placeholder: "Drawn in place of the description" }),
  );
  const element = dialog("Prompt and notes", [form, composed, suggestion]);
  const compose = coalesced(async () => (composed.textContent = `The engine is asked for: ${(await get(`${url}/prompt`)).prompt}`), 100);

  const offer = (held) => [
    held.take && h("p.panel.words", {}, held.take.text),
    h(
      ".actions",
      {},
      h("span.quiet.small.grow", {}, held.explanation),
      Object.assign(button("Suggest a prompt", () => renderSlot(doc, id, "suggestion", { anew: !held.wants_render })), { disabled: isUnfinished(held) }),
      held.take && button("Use the suggestion", () => post(`${url}/accept-suggestion`), { look: "primary" }),
    ),
  ];
  doc.watch(id, element, (shot) => {
    if (shot.deleted) return element.close();
    redraw(suggestion, shot.slots.suggestion, offer);
    compose();
  });
}
