// The order, the requests that wait for a place in it, and what has aired.
import { dialog, menuButton } from "/static/js/dialogs.js";
import { fill, h, list } from "/static/js/dom.js";
import { capitalised, clock } from "/static/js/format.js";
import { onSubmit } from "/static/js/forms.js";
import { button, icon } from "/static/js/icons.js";
import { renderStale } from "/static/js/slot-actions.js";
import { toast } from "/static/js/toasts.js";
import { aside, described, nameOf, retryButton, song } from "./rows.js";

const hourAndMinute = (moment) => new Date(moment * 1000).toLocaleTimeString([], { timeStyle: "short" });

/** The id that something goes before to play next: after what is cued, and after the announcements due first. */
export function placeOfNext(next) {
  const movable = next.filter((item) => !item.cued);
  const firstTrack = movable.findIndex((item) => item.kind === "track");
  const breaks = firstTrack < 0 ? movable : movable.slice(0, firstTrack);
  return movable[breaks.findLastIndex((item) => item.urgency) + 1]?.id ?? null;
}

export function orderPanel(station) {
  const [rows, planned] = [h("ol.lineup"), h("span.quiet.small")];
  const [unshown, farRows] = [h("p.quiet.small"), h("ol.lineup")];
  const render = button("Render breaks", () => renderStale(station.doc), { glyph: "render", look: "plain" });
  render.title = "They are rendered anyway once someone listens. Do it now to export a show with them.";
  let movable = [];

  const move = (id, before) => station.doc.edit({ op: "move", item: id, before });
  const stepped = (id, step) => movable[movable.indexOf(id) + step];

  const playNext = async ({ id }) => move(id, placeOfNext((await station.status()).next));

  function menu(item) {
    return menuButton("More", () => [
      { label: "Play next", glyph: "forward", run: () => playNext(item) },
      item.kind === "break" && { label: "Change the words", glyph: "edit", run: () => reword(station, item) },
      { label: "Remove", glyph: "trash", run: () => remove(station, item) },
    ]);
  }

  function row(item) {
    const index = item.place;
    const earlier = button("Move earlier", () => move(item.id, stepped(item.id, -1)), { glyph: "earlier", look: "icon" });
    // The next one comes up, since what follows the last row is not on the page.
    const later = button("Move later", () => move(stepped(item.id, 1), item.id), { glyph: "later", look: "icon" });
    [earlier.disabled, later.disabled] = [index === "first", index === "last"];
    const tools = item.cued ? h("span.badge", {}, "Cued") : h(".moves", {}, earlier, later, menu(item));
    return [h("span.quiet.small.time", {}, item.when), ...described(item), retryButton(station, item), tools];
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
    const { count, added } = status.later;
    fill(unshown, `${(count - added.length).toLocaleString()} more are planned after these${added.length ? ", along with:" : "."}`).hidden = count === added.length;
    list(farRows, added, "id", "li", (item) => [h("span.quiet.small.time", {}, "Later"), ...described(item), menu(item)]);
    const isUnrendered = (item) => item.words && ["empty", "stale"].includes(item.state);
    // A station on air renders only the breaks that are shown.
    render.hidden = !count && (status.on_air || !status.next.some(isUnrendered));
    fill(planned, `${Math.round(status.planned_seconds / 60)} minutes planned`);
  }

  function reveal(id) {
    const found = [...rows.children, ...farRows.children].find((each) => each.key === id);
    found?.scrollIntoView({ block: "center" });
    found?.querySelector("[aria-haspopup]")?.focus({ preventScroll: true });
  }

  const heading = h(".row", {}, h("h2.grow", {}, "Up next"), render, planned);
  return { show, reveal, element: h("section.panel.stack.order", {}, heading, rows, unshown, farRows) };
}

export function recentPanel() {
  const rows = h("ol.lineup");
  const row = ({ at, type, outcome, title, artist, words, reason }) => [
    h("span.quiet.small.time", {}, hourAndMinute(at)),
    icon(type === "track" ? "music" : "speech"),
    h(".grow", {}, type === "track" ? song(title, artist) : h("p.words", { dir: "auto" }, words || nameOf(type)), aside(reason)),
    outcome !== "aired" && h(`span.badge.${outcome}`, {}, capitalised(outcome)),
  ];
  const element = h("section.panel.stack.recent", {}, h("h2", {}, "Lately"), rows);

  function show({ recent }) {
    element.hidden = !recent.length;
    list(rows, recent.map((line) => ({ ...line, key: line.item + line.at })), "key", "li", row);
  }

  return { show, element };
}

async function remove({ doc }, { id, title, type }) {
  await doc.edit({ op: "delete", item: id });
  toast(`Removed ${title ?? `the ${nameOf(type).toLowerCase()}`}.`, { action: { label: "Undo", run: () => doc.edit({ op: "restore", item: id }) } });
}

function reword({ doc }, item) {
  const text = h("textarea", { value: item.words, rows: 4, maxLength: 1000, required: true, ariaLabel: "Words", dir: "auto" });
  const form = h("form.stack", {}, text, h(".actions", {}, h("button.primary", {}, "Save")));
  const element = dialog("Change the words", form);
  onSubmit(form, () => doc.edit({ op: "change", item: item.id, fields: { text: text.value } }).then(() => element.close()));
  text.focus();
}
