// The page of a comic or a volume: each sheet as it will be printed, beside its script.
import { openCast } from "../cast.js";
import { coverScript, pageScript } from "../comic/script.js";
import { openSettings } from "../comic/settings.js";
import { sheetView } from "../comic/sheet.js";
import { addIssue, issueRow, openCollect } from "../comic/volume.js";
import { menuButton } from "../dialogs.js";
import { h } from "../dom.js";
import { openExport } from "../export.js";
import { counted } from "../format.js";
import { button } from "../icons.js";
import { itemList } from "../item-list.js";
import { ROOT } from "../live-document.js";
import { addItem } from "../structure.js";
import { postSpending } from "../spending.js";
import { toast } from "../toasts.js";
import { fillToolbar, openDocument } from "../toolbar.js";

const FORMATS = { pdf: "Book", cbz: "Comic book archive" };
const QUALITY = { quality: { label: "Art", choices: ["best", "proof", "final"] } };
const doc = await openDocument();
const isComic = doc.kind.name === "comic";
const EXPORTING = { parts: isComic ? "Pages" : "Comics", options: { pdf: QUALITY, cbz: QUALITY } };

function build(shell, id) {
  const { kind } = doc.items.get(id);
  shell.classList.add(kind);
  if (kind === "issue") return shell.append(...issueRow(doc, id));
  const heading = h("h2.grow");
  shell.append(sheetView(doc, id, heading), (kind === "page" ? pageScript : coverScript)(doc, id, heading));
}

async function addPage() {
  const page = await addItem(doc, "page", { parent: ROOT });
  await addItem(doc, "panel", { parent: page }, { focus: "description" });
}

async function renderFinals() {
  const { owners } = (await postSpending(`${doc.url}/finals`)) ?? {};
  if (owners) toast(owners.length ? `Asked for ${counted(owners.length, "final")}.` : "Every final is up to date.");
}

fillToolbar(
  doc,
  isComic && button("Cast", () => openCast(doc, { speaks: false }), { glyph: "people", look: "plain" }),
  button("Settings", () => openSettings(doc), { glyph: "sliders", look: "plain" }),
  menuButton("More", () => [
    { label: "Render finals", glyph: "render", run: () => renderFinals() },
    isComic && { label: "Collect in a volume", glyph: "add", run: () => openCollect(doc) },
  ]),
  button("Export", () => openExport(doc, FORMATS, EXPORTING), { glyph: "download" }),
);
const add = isComic ? button("Add page", addPage, { glyph: "add" }) : button("Add comic", () => addIssue(doc), { glyph: "add" });
document.getElementById("main").append(itemList(doc, ROOT, { selector: ".stack.book", shell: ".leaf", build }), h(".row", {}, add));
