// A storyboard's page.
import { openTimeline } from "./cut/page.js";
import { isFolderOfMedia, openFolder } from "./folder.js";
import { openLocations } from "./locations.js";
import { finder, openFinder } from "./outline.js";
import { openPlayer } from "./player.js";
import { addScene, buildScene } from "./scene.js";
import { openStyle } from "./style.js";
import { openCast } from "/static/js/cast.js";
import { menuButton } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { openExport } from "/static/js/export.js";
import { chooseFiles } from "/static/js/files.js";
import { documentEntries } from "/static/js/history/menu.js";
import { button } from "/static/js/icons.js";
import { updateFrom } from "/static/js/import-outcomes.js";
import { itemList } from "/static/js/item-list.js";
import { ROOT } from "/static/js/live-document.js";
import { topEdge } from "/static/js/place.js";
import { fillToolbar, openDocument } from "/static/js/toolbar.js";

const FORMATS = {
  mp4: "Animatic",
  pdf: "Storyboard sheets",
  xlsx: "Shot list or breakdown",
  csv: "Shot list or breakdown",
  fountain: "Script",
  fdx: "Script for Final Draft",
  srt: "Subtitles",
  vtt: "Subtitles",
  mp3: "Table read",
  wav: "Table read",
  m4a: "Table read",
  otioz: "Editing timeline",
  // These refer to a folder of media, which a download cannot bring.
  otio: null,
  xml: null,
};
const SHEETS = {
  panels: { label: "Shots on a page", choices: ["6", "1", "2", "3", "4", "8", "9", "12"] },
  paper: { label: "Paper", choices: ["a4", "letter", "a3"] },
};
const FILM = { burn: { label: "Print on the film", ticks: { shot: "Shot numbers", timecode: "Timecode", subtitles: "Subtitles" } } };
const LISTS = { sheet: { label: "Sheet", choices: ["shots", "breakdown"] } };

const main = document.getElementById("main");
const doc = await openDocument();

doc.placeFiles = (files) => isFolderOfMedia(files) && (openFolder(doc, files), true);

const shotInView = () => [...main.querySelectorAll(".shot")].find((card) => card.getBoundingClientRect().top >= topEdge())?.dataset.id;

function entries() {
  const isCompact = main.classList.contains("compact");
  const locked = doc.root.fields.lock_numbers;
  return [
    { label: "Locations…", glyph: "picture", run: () => openLocations(doc) },
    { label: locked ? "Unlock the numbers" : "Lock the numbers", glyph: "edit", run: () => doc.edit({ op: "change", item: ROOT, fields: { lock_numbers: !locked } }) },
    { label: isCompact ? "Show the words" : "Show pictures only", glyph: "picture", run: () => main.classList.toggle("compact") },
    { label: "Update from a script…", glyph: "upload", run: () => chooseFiles((files) => updateFrom(doc, files), { multiple: true }) },
    { label: "Add drawings or recordings…", glyph: "upload", run: () => chooseFiles((files) => openFolder(doc, files), { multiple: true }) },
    ...documentEntries(doc),
  ];
}

fillToolbar(
  doc,
  Object.assign(button("Scenes and search", () => openFinder(doc), { glyph: "search", look: "icon" }), { id: "open-finder" }),
  button("Cast", () => openCast(doc), { glyph: "people", look: "plain" }),
  button("Style", () => openStyle(doc), { glyph: "sliders", look: "plain" }),
  menuButton("Board actions", entries),
  button("Export", () => openExport(doc, FORMATS, { parts: "Scenes", options: { mp4: FILM, pdf: SHEETS, xlsx: LISTS, csv: LISTS } }), { glyph: "download" }),
  Object.assign(button("Timeline", () => openTimeline(doc, shotInView()), { glyph: "tracks" }), { id: "open-timeline", ariaLabel: "Timeline" }),
  button("Play", () => openPlayer(doc), { glyph: "play" }),
);

const blank = h(".empty", {}, h("h2", {}, "A blank board"), h("p", {}, "Add a scene, say what its first shot shows, and press Render."));
const scenes = itemList(doc, ROOT, { selector: ".scenes", shell: "section.scene", build: buildScene });
const add = button("Add scene", () => addScene(doc, { parent: ROOT }), { glyph: "add", look: "add-scene" });
const beside = finder(doc);
main.append(h(".sheet", {}, blank, scenes, add), beside);

// The browser's own Find sees only what has been drawn. A second press reaches it.
addEventListener("keydown", (event) => {
  if (event.key !== "f" || !(event.ctrlKey || event.metaKey) || event.target.type === "search" || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  const box = (beside.checkVisibility() ? beside : openFinder(doc)).querySelector("input");
  box.focus();
  box.select();
});

doc.watch(ROOT, scenes, ({ fields, children }) => {
  const [width, height = 1] = fields.aspect.split(/[:x/]/);
  document.body.style.setProperty("--aspect", width / height);
  blank.hidden = children.items.length > 0;
});
