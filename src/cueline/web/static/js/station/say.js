// The box to say something on air, and the requests that wait.
import { h, list } from "../dom.js";
import { button } from "../icons.js";
import { attempt } from "../toasts.js";
import { described } from "./order.js";

const URGENCIES = { next: "After this track", interrupt: "Now, over the music", soon: "Soon" };

export function sayPanel(station) {
  const text = h("textarea", { rows: 3, maxLength: 1000, required: true, placeholder: "Dinner is ready.", ariaLabel: "What to say", dir: "auto" });
  const urgency = h("select.grow", { ariaLabel: "When" }, Object.entries(URGENCIES).map(([value, label]) => h("option", { value }, label)));
  const [send, waiting] = [h("button.primary", {}, "Say it"), h("ol.lineup")];
  const form = h("form.stack", {}, text, h(".row", {}, urgency, send));

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (send.disabled) return;
    const said = text.value;
    send.disabled = true;
    const accepted = await attempt(() => station.ask("breaks", { text: said, urgency: urgency.value }));
    send.disabled = false;
    if (accepted && text.value === said) text.value = "";
  };
  text.onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();

  const row = (item) => [...described(item), button("Withdraw", () => station.ask("skip", { id: item.id }), { glyph: "close", look: "icon" })];
  return {
    show: ({ requests }) => list(waiting, requests, "id", "li", row),
    element: h("section.panel.stack.say", {}, h("h2", {}, "Say something"), form, waiting),
  };
}
