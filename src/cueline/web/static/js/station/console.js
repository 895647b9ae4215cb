// A station's console. It draws one status, read again after each event and every few seconds.
import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { coalesced } from "../events.js";
import { openExport } from "../export.js";
import { field } from "../fields.js";
import { button } from "../icons.js";
import { ROOT } from "../live-document.js";
import { openDocument } from "../toolbar.js";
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
  songs: (q) => get("/api/station/songs", { station: doc.name, q }),
  ask: (action, body) => post(address(`/${action}`), body).finally(refresh),
};

const [onAir, order, say, recent, library] = [onAirPanel, orderPanel, sayPanel, recentPanel, libraryPanel].map((panel) => panel(station));
const title = field(doc, ROOT, "title", { inline: true });
const refresh = coalesced(async () => {
  const status = await get(address(""));
  title.firstChild.placeholder = status.title;
  for (const panel of [onAir, order, say, recent, library]) panel.show(status);
}, 250);

fill(
  document.getElementById("toolbar"),
  h("h1", {}, title),
  h(
    ".tools",
    {},
    button("Add a track", () => openLibrary(station), { glyph: "add" }),
    button("Settings", () => openSettings(doc), { glyph: "sliders" }),
    button("Export", () => openExport(doc, FORMATS, { parts: "Tracks" }), { glyph: "download" }),
  ),
);
const main = document.getElementById("main");
fill(main, onAir.element, say.element, order.element, h(".stack.past", {}, recent.element, library.element));

doc.listen(main, ({ type }) => type !== "progress" && refresh());
setInterval(() => document.hidden || refresh(), POLL_MILLISECONDS);
refresh();
