// The state of the library, and the dialog that adds a track from it.
import { get } from "../api.js";
import { dialog } from "../dialogs.js";
import { fill, h, list, redraw } from "../dom.js";
import { coalesced } from "../events.js";
import { clock, counted } from "../format.js";
import { button } from "../icons.js";
import { toast } from "../toasts.js";
import { song } from "./order.js";

export function libraryPanel(station) {
  const [size, problems] = [h("span.quiet.grow"), h(".stack")];
  const rescan = button("Rescan", () => station.ask("rescan"), { glyph: "retry", look: "plain" });
  const listed = (lines) =>
    lines.length > 0 && h("details", {}, h("summary", {}, `${counted(lines.length, "problem")}`), lines.map((line) => h("p.quiet.small.words", {}, line)));

  function show({ library }) {
    fill(size, `${counted(library.files, "file")}${library.scanning ? ", still being read" : ""}`);
    redraw(problems, library.problems, listed);
    problems.hidden = !library.problems.length;
  }

  return { show, element: h("section.panel.stack", {}, h(".row", {}, h("h2", {}, "Library"), size, rescan), problems) };
}

export function openLibrary(station) {
  const [found, none] = [h("ol.lineup"), h("p.quiet", { hidden: true }, "No song matches.")];
  const search = coalesced(async () => {
    const songs = await station.songs(query.value);
    list(found, songs, "id", "li", row);
    none.hidden = songs.length > 0;
  }, 150);
  const query = h("input", { type: "search", maxLength: 200, placeholder: "Artist, title or album", ariaLabel: "Search", oninput: search });

  async function add({ id, title }, isNext) {
    const order = isNext ? (await get("/api/station", { station: station.doc.name })).next : [];
    await station.ask("tracks", { song: id, before: order.find((item) => !item.cued)?.id ?? null });
    toast(isNext ? `${title} plays next.` : `${title} is at the end of the order.`);
  }

  const row = (each) => [
    h(".grow", {}, song(each.title, each.artist)),
    h("span.quiet.small.time.length", {}, clock(each.seconds)),
    button("Play next", () => add(each, true)),
    button("Add to the end", () => add(each, false), { glyph: "add", look: "icon" }),
  ];
  dialog("Add a track", [query, found, none]);
  query.focus();
  search();
}
