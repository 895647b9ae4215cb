// The order, the requests that wait for a place in it, and what has aired.
import { dialog, menuButton } from "../dialogs.js";
import { fill, h, list } from "../dom.js";
import { capitalised, clock } from "../format.js";
import { button, icon } from "../icons.js";
import { renderStale } from "../slot-actions.js";
import { attempt, toast } from "../toasts.js";

const NAMES = { time: "Time check" };
export const nameOf = (type) => NAMES[type] ?? capitalised(type);
const hourAndMinute = (moment) => new Date(moment * 1000).toLocaleTimeString([], { timeStyle: "short" });

export function orderPanel(station) {
  const [rows, planned] = [h("ol.lineup"), h("span.quiet.small")];
  const render = button("Render breaks", () => renderStale(station.doc), { glyph: "render", look: "plain" });
  render.title = "They are rendered anyway once someone listens. Do it now to export a show with them.";
  let movable = [];

  const move = (id, before) => station.doc.edit({ op: "move", item: id, before });
  const stepped = (id, step) => movable[movable.indexOf(id) + step];

  function row(item) {
    const index = item.place;
    const earlier = button("Move earlier", () => move(item.id, stepped(item.id, -1)), { glyph: "earlier", look: "icon" });
    // The next one comes up, since what follows the last row is not on the page.
    const later = button("Move later", () => move(stepped(item.id, 1), item.id), { glyph: "later", look: "icon" });
    [earlier.disabled, later.disabled] = [index === "first", index === "last"];
    const entries = () => [
      { label: "Play next", glyph: "forward", run: () => move(item.id, movable[0]) },
      item.kind === "break" && { label: "Change the words", glyph: "edit", run: () => reword(station, item) },
      { label: "Remove", glyph: "trash", run: () => remove(station, item) },
    ];
    const tools = item.cued ? h("span.badge", {}, "Cued") : h(".moves", {}, earlier, later, menuButton("More", entries));
    return [h("span.quiet.small.time", {}, item.when), ...described(item), tools];
  }

  function show(status) {
    movable = status.next.filter((item) => !item.cued).map((item) => item.id);
    const now = Date.now() / 1000;
    const records = status.next.map(({ starts_in: wait, ends_in: _, ...item }) => ({
      ...item,
      when: status.on_air ? hourAndMinute(now + wait) : `+${clock(wait)}`,
      place: item.id === movable[0] ? "first" : item.id === movable.at(-1) ? "last" : null,
    }));
    list(rows, records, "id", "li", row);
    render.hidden = status.on_air || !status.next.some((item) => item.words && ["empty", "stale"].includes(item.state));
    fill(planned, `${Math.round(status.planned_seconds / 60)} minutes planned`);
  }

  return { show, element: h("section.panel.stack.order", {}, h(".row", {}, h("h2.grow", {}, "Up next"), render, planned), rows) };
}

export function recentPanel() {
  const rows = h("ol.lineup");
  const row = ({ at, type, outcome, title, artist, words, reason }) => [
    h("span.quiet.small.time", {}, hourAndMinute(at)),
    icon(type === "track" ? "music" : "speech"),
    h(".grow", {}, type === "track" ? song(title, artist) : h("p.words", { dir: "auto" }, words || nameOf(type)), aside(reason)),
    outcome !== "aired" && h(`span.badge.${outcome}`, {}, capitalised(outcome)),
  ];
  const element = h("section.panel.stack", {}, h("h2", {}, "Lately"), rows);

  function show({ recent }) {
    element.hidden = !recent.length;
    list(rows, recent.map((line) => ({ ...line, key: line.item + line.at })), "key", "li", row);
  }

  return { show, element };
}

/** A track's name and length, or a break's words and state. */
export function described(item) {
  if (item.kind === "track") {
    return [icon("music"), h(".grow", {}, song(item.title, item.artist)), h("span.quiet.small.time.length", {}, clock(item.seconds))];
  }
  const words = item.words ? h("p.words.spoken", { dir: "auto" }, item.words) : h("p.quiet", {}, "Its words are written nearer the time.");
  const kind = [nameOf(item.type), item.urgency, item.note && `from a template: ${item.note}`].filter(Boolean).join(" · ");
  const state = item.state === "empty" ? "Not rendered" : capitalised(item.state);
  const facts = h("p.row", {}, item.words && h(`span.badge.${item.state}`, {}, state), h("span.quiet.small", {}, kind));
  return [icon("speech"), h(".grow", {}, words, facts, item.reason !== "queued" && aside(item.reason))];
}

export const song = (title, artist) => h("p.words", { dir: "auto" }, h("strong", {}, title), artist && h("span.quiet", {}, ` · ${artist}`));

const aside = (text) => text && h("p.quiet.small.words", {}, text);

async function remove({ doc }, { id, title, type }) {
  await doc.edit({ op: "delete", item: id });
  toast(`Removed ${title ?? `the ${nameOf(type).toLowerCase()}`}.`, { action: { label: "Undo", run: () => doc.edit({ op: "restore", item: id }) } });
}

function reword({ doc }, item) {
  const text = h("textarea", { value: item.words, rows: 4, maxLength: 1000, required: true, ariaLabel: "Words", dir: "auto" });
  const save = (event) => {
    event.preventDefault();
    attempt(() => doc.edit({ op: "change", item: item.id, fields: { text: text.value } }).then(() => element.close()));
  };
  const element = dialog("Change the words", h("form.stack", { onsubmit: save }, text, h(".actions", {}, h("button.primary", {}, "Save"))));
  text.focus();
}
