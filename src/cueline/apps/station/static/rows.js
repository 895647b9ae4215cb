// How a track or a break is shown in any of the console's lists.
import { h } from "/static/js/dom.js";
import { capitalised, clock } from "/static/js/format.js";
import { button, icon } from "/static/js/icons.js";

export const URGENCIES = { next: "After this track", interrupt: "Now, over the music", soon: "Soon" };
const NAMES = { time: "Time check", message: "Announcement" };

export const nameOf = (type) => NAMES[type] ?? capitalised(type);

export const song = (title, artist) => h("p.words", { dir: "auto" }, h("strong", {}, title), artist && h("span.quiet", {}, ` · ${artist}`));

export const spokenWords = (words) => h("p.words.spoken", { dir: "auto" }, words);

export const aside = (text) => text && h("p.quiet.small.words", {}, withCode(text));

/** What stands between backticks is a command for the terminal. */
export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

export const retryButton = (station, item) =>
  item.state === "failed" && button("Retry", () => station.ask("retry", { id: item.id }), { glyph: "retry" });

/** A track's name and length, or a break's words and state. */
export function described(item) {
  if (item.kind === "track") {
    const length = h("span.quiet.small.time.length", {}, clock(item.seconds));
    return [icon("music"), h(".grow", {}, song(item.title, item.artist)), item.added && h("span.badge", {}, "Added"), length];
  }
  const words = item.words ? spokenWords(item.words) : h("p.quiet", {}, "Its words are written nearer the time.");
  const kind = [nameOf(item.type), URGENCIES[item.urgency], item.note && `from a template: ${item.note}`].filter(Boolean).join(" · ");
  const facts = h("p.row", {}, item.words && badge(item), h("span.quiet.small", {}, kind));
  return [icon("speech"), h(".grow", {}, words, facts, aside(item.dropped ?? (item.code !== "queued" && item.reason)))];
}

function badge({ state, dropped }) {
  if (dropped) return h("span.badge.stale", {}, "Will not air");
  return h(`span.badge.${state}`, {}, state === "empty" ? "Not rendered" : capitalised(state));
}
