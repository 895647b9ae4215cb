// A station's console. It draws one status, read again after each event and every few seconds.
import { get, post } from "/static/js/api.js";
import { fill, h } from "/static/js/dom.js";
import { openEngines } from "/static/js/engines/document.js";
import { coalesced } from "/static/js/events.js";
import { openExport } from "/static/js/export.js";
import { field } from "/static/js/fields.js";
import { undoButtons } from "/static/js/history/undo.js";
import { button } from "/static/js/icons.js";
import { ROOT } from "/static/js/live-document.js";
import { openDocument } from "/static/js/toolbar.js";
import { libraryPanel, openLibrary } from "./library.js";
import { onAirPanel } from "./on-air.js";
import { orderPanel, recentPanel } from "./order.js";
import { sayPanel } from "./say.js";
import { openSettings } from "./settings.js";

const POLL_MILLISECONDS = 2000;
const FORMATS = { mp3: "The order as a show, with chapters", csv: "The log of what aired" };

const doc = await openDocument();
const address = (action) => `/api/station${action}?${new URLSearchParams({ station: doc.name })}`;
const station = {
  doc,
  status: () => get(address("")),
  songs: (query) => get("/api/station/songs", { station: doc.name, ...query }),
  ask: (action, body) => post(address(`/${action}`), body).finally(() => void refresh()),
  refresh: () => refresh(),
  reveal: (id) => update().then(() => order.reveal(id)),
};

const panels = [onAirPanel, orderPanel, sayPanel, recentPanel, libraryPanel].map((panel) => panel(station));
const [onAir, order, say, recent, library] = panels;
const title = field(doc, ROOT, "title", { inline: true, placeholder: doc.name });
const refresh = coalesced(update, 250);

async function update() {
  if (doc.root.deleted) return;
  try {
    const status = await station.status();
    title.firstChild.placeholder = status.title;
    for (const panel of panels) panel.show(status);
  } catch (error) {
    onAir.showUnknown();
    throw error;
  }
}

const tools = h(
  ".tools",
  {},
  button("Add a track", () => openLibrary(station), { glyph: "add" }),
  button("Settings", () => openSettings(doc), { glyph: "sliders" }),
  button("Engines", () => openEngines(doc), { glyph: "render" }),
  button("Export", () => openExport(doc, FORMATS, { parts: "Tracks", hasDrafts: false }), { glyph: "download" }),
);
const restore = button("Restore", () => post(`${doc.url}/restore`), { look: "primary" });
const deleted = h("section.panel.row.deleted", { role: "alert" }, h("p.grow", {}, "This station has been deleted, and is off air."), restore);
const parts = [onAir.element, say.element, order.element, h(".stack.past", {}, recent.element, library.element)];
const main = document.getElementById("main");
fill(document.getElementById("toolbar"), h("h1", {}, title), undoButtons(doc), tools);
fill(main, deleted, parts);
document.querySelector('.topbar a[href="/station"]')?.setAttribute("aria-current", "page");

doc.watch(ROOT, main, (root) => {
  for (const part of [tools, ...parts]) part.hidden = Boolean(root.deleted);
  deleted.hidden = !root.deleted;
  if (root.deleted) onAir.stop();
  refresh();
});
doc.listen(main, ({ type }) => type !== "progress" && refresh());
setInterval(() => document.hidden || refresh(), POLL_MILLISECONDS);
