// A storyboard's page.
import { outline } from "../board/outline.js";
import { openPlayer } from "../board/player.js";
import { addScene, buildScene } from "../board/scene.js";
import { openStyle } from "../board/style.js";
import { openCast } from "../cast.js";
import { menuButton } from "../dialogs.js";
import { h } from "../dom.js";
import { openExport } from "../export.js";
import { chooseFiles } from "../files.js";
import { button } from "../icons.js";
import { describeImport, importFiles } from "../importing.js";
import { itemList } from "../item-list.js";
import { ROOT } from "../live-document.js";
import { toast } from "../toasts.js";
import { fillToolbar, openDocument } from "../toolbar.js";

const FORMATS = {
  mp4: "Animatic",
  pdf: "Storyboard sheets",
  mp3: "Table read",
  wav: "Table read, uncompressed",
  m4a: "Table read, with chapters",
  otioz: "Timeline for an editor",
  srt: "Subtitles",
  vtt: "Subtitles for the web",
  xlsx: "Shot list",
  csv: "Shot list, as text",
  // These refer to a folder of media, which a download cannot bring.
  otio: null,
  xml: null,
};

const doc = await openDocument();

async function update(files) {
  for (const report of await importFiles(files, { name: doc.name })) toast(describeImport(report));
}

fillToolbar(
  doc,
  button("Cast", () => openCast(doc), { glyph: "people", look: "plain" }),
  button("Style", () => openStyle(doc), { glyph: "sliders", look: "plain" }),
  menuButton("Board actions", () => [{ label: "Update from a script…", glyph: "upload", run: () => chooseFiles(update) }]),
  button("Export", () => openExport(doc, FORMATS), { glyph: "download" }),
  button("Play", () => openPlayer(doc), { glyph: "play" }),
);

const blank = h(".empty", {}, h("h2", {}, "A blank board"), h("p", {}, "Add a scene, say what its first shot shows, and press Render."));
const scenes = itemList(doc, ROOT, { selector: ".scenes", shell: "section.scene", build: buildScene });
const add = button("Add scene", () => addScene(doc, { parent: ROOT }), { glyph: "add", look: "add-scene" });
document.getElementById("main").append(h(".sheet", {}, blank, scenes, add), outline(doc));

doc.watch(ROOT, scenes, ({ fields, children }) => {
  const [width, height = 1] = fields.aspect.split(/[:x/]/);
  document.body.style.setProperty("--aspect", width / height);
  blank.hidden = children.items.length > 0;
});
