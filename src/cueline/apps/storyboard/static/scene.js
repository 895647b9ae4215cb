// A scene: its heading and its shots.
import { randomId } from "/static/js/api.js";
import { menuButton } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { field } from "/static/js/fields.js";
import { grip } from "/static/js/grip.js";
import { button } from "/static/js/icons.js";
import { itemList, reveal } from "/static/js/item-list.js";
import { renderStale } from "/static/js/slot-actions.js";
import { slotChip, slotReasons } from "/static/js/slot-views.js";
import { after, structureEntries } from "/static/js/structure.js";
import { openTakes } from "/static/js/takes.js";
import { openBreakdown } from "./breakdown.js";
import { cutNotices } from "./notices.js";
import { openPlayer } from "./player.js";
import { addShot, buildShot, numberOf } from "./shot.js";

export function buildScene(shell, id, doc) {
  const header = h(
    "header",
    {},
    grip(doc, id),
    numberOf(doc, id),
    h("h2", {}, field(doc, id, "heading", { inline: true, label: "Scene heading", placeholder: "INT. PLACE - DAY" })),
    slotChip(doc, id, "music", { glyph: "music", quiet: true }),
    slotChip(doc, id, "clip", { glyph: "film", quiet: true }),
    h(".shortcuts", {}, commonest(doc, id).map(({ label, glyph, run }) => button(label, run, { glyph, look: "icon" }))),
    menuButton("Scene actions", () => entries(doc, id)),
  );
  const synopsis = field(doc, id, "synopsis", { inline: true, multiline: true, placeholder: "Synopsis" });
  shell.append(header, synopsis, slotReasons(doc, id), cutNotices(doc, id), itemList(doc, id, { selector: ".shots", shell: "article.shot", build: buildShot }));
}

/** A new scene starts with one shot. */
export async function addScene(doc, place) {
  const id = `scene-${randomId()}`;
  await doc.edit({ op: "add", kind: "scene", id, ...place }, { op: "add", kind: "shot", parent: id });
  reveal(id, '[name="heading"]');
}

const commonest = (doc, id) => [
  { label: "Add shot", glyph: "add", run: () => addShot(doc, { parent: id }) },
  { label: "Play from this scene", glyph: "play", run: () => openPlayer(doc, id) },
  { label: "Render scene", glyph: "render", run: () => renderStale(doc, [id]) },
];

const entries = (doc, id) => [
  ...commonest(doc, id),
  { label: "Place, time and weather…", glyph: "picture", run: () => openBreakdown(doc, id) },
  { label: "Music…", glyph: "music", run: () => openTakes(doc, id, "music") },
  { label: "Clip of the whole scene…", glyph: "film", run: () => openTakes(doc, id, "clip") },
  { label: "Add scene after", glyph: "add", run: () => addScene(doc, after(doc, id)) },
  ...structureEntries(doc, id),
];
