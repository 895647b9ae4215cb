// The box to say something on air, and what has become of each announcement that has not aired.
import { h, list } from "/static/js/dom.js";
import { onSubmit } from "/static/js/forms.js";
import { button } from "/static/js/icons.js";
import { aside, described, retryButton, spokenWords, URGENCIES } from "./rows.js";

const MISSED_SHOWN_SECONDS = 3600;

export function sayPanel(station) {
  const sendOnControlEnter = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const text = h("textarea", { name: "text", rows: 3, maxLength: 1000, required: true, placeholder: "Dinner is ready.", ariaLabel: "What to say", dir: "auto", onkeydown: sendOnControlEnter });
  const urgency = h("select.grow", { name: "urgency", ariaLabel: "When" }, Object.entries(URGENCIES).map(([value, label]) => h("option", { value }, label)));
  const form = h("form.stack", {}, text, h(".row", {}, urgency, h("button.primary", {}, "Say it")));
  const [waiting, missed] = [h("ol.lineup"), h("ol.lineup")];

  onSubmit(form, async (request) => {
    const said = text.value;
    await station.ask("breaks", request);
    if (text.value === said) text.value = "";
  });

  const waitingRow = (item) => [
    ...described(item),
    retryButton(station, item),
    !item.cued && button("Withdraw", () => station.ask("skip", { id: item.id }), { glyph: "close", look: "icon" }),
  ];

  function missedRow({ item, words, reason }) {
    const dismiss = () => {
      sessionStorage.setItem(`dismissed/${item}`, "yes");
      station.refresh();
    };
    const again = () => station.ask("breaks", { text: words, urgency: urgency.value }).then(dismiss);
    const told = h(".grow", {}, spokenWords(words), h("span.badge.failed", {}, "Did not air"), aside(reason));
    return [told, button("Retry", again, { glyph: "retry" }), button("Dismiss", dismiss, { glyph: "close", look: "icon" })];
  }

  function show({ requests, next, recent }) {
    const placed = next.filter((item) => item.urgency).map(({ starts_in: _start, ends_in: _end, ...item }) => item);
    list(waiting, [...placed, ...requests], "id", "li", waitingRow);
    list(missed, recent.filter(wasMissed), "item", "li", missedRow);
  }

  return { show, element: h("section.panel.stack.say", {}, h("h2", {}, "Say something"), form, waiting, missed) };
}

function wasMissed({ item, type, outcome, at }) {
  const isNews = at > Date.now() / 1000 - MISSED_SHOWN_SECONDS && !sessionStorage.getItem(`dismissed/${item}`);
  return type === "message" && ["failed", "expired"].includes(outcome) && isNews;
}
