// How far a running render has come, with the engine's preview if it sends one.
import { h } from "./dom.js";

export function slotProgress(doc, id, slot) {
  const bar = h("progress", { ariaLabel: "Progress of the render" });
  const [preview, note] = [h("img", { alt: "" }), h("span.note")];
  const element = h("span.slot-progress", {}, preview, note, bar);

  doc.watch(id, element, ({ slots }) => {
    element.hidden = slots[slot]?.state !== "rendering";
    if (!element.hidden) return;
    bar.removeAttribute("value");
    preview.hidden = true;
    note.textContent = "";
  });
  return doc.listen(element, (event) => {
    const isMine = ([name, item, each]) => name === doc.name && item === id && each === slot;
    if (event.type !== "progress" || !event.slots.some(isMine)) return;
    if (event.fraction !== null) bar.value = event.fraction;
    if (event.preview) Object.assign(preview, { src: `data:image/jpeg;base64,${event.preview}`, hidden: false });
    note.textContent = event.note ?? "";
  });
}
