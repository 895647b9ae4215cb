// A text engine's offer of a better description, for a character or a location.
import { h, redraw } from "./dom.js";
import { button } from "./icons.js";
import { isUnfinished, renderSlot } from "./slot-actions.js";

export function suggestedLook(doc, id) {
  const element = h(".stack");
  const use = (text) => doc.edit({ op: "change", item: id, fields: { description: text.trim() } });
  const offer = (held) => {
    const text = held.state === "ready" && held.take?.text;
    const ask = button("Suggest a description", () => renderSlot(doc, id, "suggestion", { anew: !held.wants_render }), { look: "plain" });
    return [text && h("p.panel.words", {}, text), h(".row", {}, Object.assign(ask, { disabled: isUnfinished(held) }), text && button("Use it", () => use(text)))];
  };
  return doc.watch(id, element, ({ slots }) => slots.suggestion && redraw(element, slots.suggestion, offer));
}
