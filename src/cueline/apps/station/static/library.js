// The state of the library, and the dialog that adds a track from it.
import { dialog } from "/static/js/dialogs.js";
import { fill, h, list, redraw } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { clock, counted } from "/static/js/format.js";
import { button } from "/static/js/icons.js";
import { toast } from "/static/js/toasts.js";
import { placeOfNext } from "./order.js";
import { song } from "./rows.js";

const PAGE = 50;

export function libraryPanel(station) {
  const [size, report, leftOut] = [h("span.quiet.grow"), h("p.small", { role: "status", hidden: true }), h(".stack")];
  const rescan = button("Rescan", askRescan, { glyph: "retry", look: "plain" });
  // When the scan before the one that was asked for ended.
  let askedAfter;

  async function askRescan() {
    const { library } = await station.status();
    await station.ask("rescan");
    askedAfter = library.last_scan?.at ?? 0;
    fill(report, "Looking for changes…").hidden = false;
  }

  function show({ library, host }) {
    const { songs, scanning, trouble, last_scan: scan, problems, more_problems: more, companions } = library;
    fill(size, host && `${counted(songs, "song")}${scanning ? ", still being read" : ""}`);
    rescan.disabled = !host;
    if (askedAfter !== undefined && (trouble || scan?.at > askedAfter)) {
      fill(report, trouble ?? changes(scan));
      askedAfter = undefined;
    }
    redraw(leftOut, { problems, more, companions }, listed);
    leftOut.hidden = !leftOut.children.length;
  }

  return { show, element: h("section.panel.stack.library", {}, h(".row", {}, h("h2", {}, "Library"), size, rescan), report, leftOut) };
}

function changes(scan) {
  const found = ["added", "changed", "removed"].filter((change) => scan[change]).map((change) => `${scan[change].toLocaleString()} ${change}`);
  return `Rescanned: ${found.join(", ") || "nothing has changed"}.`;
}

function listed({ problems, more, companions }) {
  const line = (text) => h("p.quiet.small.words", {}, text);
  const rest = more > 0 && line(`And ${more.toLocaleString()} more, which the station lists in its terminal.`);
  const others = Object.entries(companions).map(([kind, count]) => counted(count, kind));
  return [
    problems.length > 0 && h("details", {}, h("summary", {}, `${(problems.length + more).toLocaleString()} left out`), problems.map(line), rest),
    others.length > 0 && line(`Not music: ${others.join(", ")}.`),
  ];
}

export function openLibrary(station) {
  const [found, none] = [h("ol.lineup"), h("p.quiet", { hidden: true }, "No song matches.")];
  const more = button("Show more", () => load(searched, songs));
  let [searched, songs] = ["", []];

  async function load(text, before) {
    // One more than is shown tells whether there are more.
    const page = await station.songs({ q: text, offset: before.length, limit: PAGE + 1 });
    if (text !== query.value) return;
    [searched, songs] = [text, [...before, ...page.slice(0, PAGE)]];
    list(found, songs, "id", "li", row);
    [none.hidden, more.hidden] = [songs.length > 0, page.length <= PAGE];
  }

  const search = coalesced(() => load(query.value, []), 150);
  const query = h("input", { type: "search", maxLength: 200, placeholder: "Artist, title or album", ariaLabel: "Search", oninput: search });

  async function add({ id, title }, isNext) {
    const before = isNext ? placeOfNext((await station.status()).next) : null;
    const added = await station.ask("tracks", { song: id, before });
    const run = () => {
      element.close();
      return station.reveal(added.id);
    };
    toast(isNext ? `${title} plays next.` : `${title} is at the end of the order.`, { action: { label: "Show", run } });
  }

  const row = (each) => [
    h(".grow", {}, song(each.title, each.artist)),
    h("span.quiet.small.time.length", {}, clock(each.seconds)),
    button("Play next", () => add(each, true)),
    button("Add to the end", () => add(each, false), { glyph: "add", look: "icon" }),
  ];
  more.hidden = true;
  const element = dialog("Add a track", [query, found, none, more]);
  query.focus();
  search();
}
