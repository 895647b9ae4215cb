// The page of a comic or a volume: each sheet as it will be printed, beside its script.
import { openCast } from "/static/js/cast.js";
import { renderFinals, slotForUpload } from "./own-art.js";
import { addPage, coverScript, pageScript } from "./script.js";
import { openSettings } from "./settings.js";
import { sheetView } from "./sheet.js";
import { addIssue, issueRow, openCollect } from "./volume.js";
import { menuButton } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { openExport } from "/static/js/export.js";
import { documentEntries } from "/static/js/history/menu.js";
import { button } from "/static/js/icons.js";
import { itemList } from "/static/js/item-list.js";
import { ROOT } from "/static/js/live-document.js";
import { renderStale } from "/static/js/slot-actions.js";
import { fillToolbar, openDocument } from "/static/js/toolbar.js";

const FORMATS = { pdf: "Book", cbz: "Comic book archive" };
const QUALITY = { quality: { label: "Art", choices: ["best", "proof", "final"] } };
const doc = await openDocument();
const isComic = doc.kind.name === "comic";
const renderMissing = ({ options }) => (options.quality === "final" ? renderFinals(doc) : renderStale(doc));
const EXPORTING = { parts: isComic ? "Pages" : "Comics", options: { pdf: QUALITY, cbz: QUALITY }, renderMissing };

function build(shell, id) {
  const { kind } = doc.items.get(id);
  shell.dataset.part = kind;
  if (kind === "issue") return shell.append(...issueRow(doc, id));
  const heading = h("h2.grow");
  shell.append(sheetView(doc, id, heading), (kind === "page" ? pageScript : coverScript)(doc, id, heading));
}

const addLast = () => (isComic ? addPage(doc, { parent: ROOT }) : addIssue(doc));
const addButton = (look) => button(isComic ? "Add page" : "Add comic", addLast, { glyph: "add", look });

/** It stands above the covers, which would push a button below them out of sight. */
function invitation() {
  const text = isComic ? "This comic has no pages yet." : "This volume has no comics yet.";
  const element = h(".panel.row.invitation", {}, h("p.grow", {}, text), addButton("primary"));
  const covers = ["front-cover", "back-cover"];
  return doc.watch(ROOT, element, ({ children }) => (element.hidden = children.items.some((id) => !covers.includes(id))));
}

doc.slotForUpload = (id, slot) => slotForUpload(doc, id, slot);
fillToolbar(
  doc,
  isComic && button("Cast", () => openCast(doc, { speaks: false }), { glyph: "people", look: "plain" }),
  button("Settings", () => openSettings(doc), { glyph: "sliders", look: "plain" }),
  menuButton("More", () => [
    { label: "Render finals", glyph: "render", run: () => renderFinals(doc) },
    isComic && { label: "Collect in a volume", glyph: "add", run: () => openCollect(doc) },
    ...documentEntries(doc),
  ]),
  button("Export", () => openExport(doc, FORMATS, EXPORTING), { glyph: "download" }),
);
const book = itemList(doc, ROOT, { selector: ".stack.book", shell: ".leaf", build });
document.getElementById("main").append(invitation(), book, h(".row.add-last", {}, addButton()));
