// A shot's card: its frame, its description and its lines.
import { menuButton } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { field } from "/static/js/fields.js";
import { grip } from "/static/js/grip.js";
import { button } from "/static/js/icons.js";
import { itemList } from "/static/js/item-list.js";
import { slotChip, slotPicture, slotPlayer, slotReasons } from "/static/js/slot-views.js";
import { openStage } from "/static/js/stage/dialog.js";
import { addItem, after, structureEntries } from "/static/js/structure.js";
import { openTakes } from "/static/js/takes.js";
import { openBreakdown } from "./breakdown.js";
import { openMove } from "./cut/move.js";
import { openTimeline } from "./cut/page.js";
import { openDetails } from "./details.js";
import { openDrawing } from "./drawing.js";
import { cutNotices } from "./notices.js";
import { openPlayer } from "./player.js";
import { openRecorder } from "./recorder.js";
import { splitAtLine, splitDescription } from "./split.js";

export const addShot = (doc, place) => addItem(doc, "shot", place, { focus: "description" });
const addLine = (doc, place) => addItem(doc, "line", place, { focus: "character" });

/** The number that the script gave it. With none, the stylesheet counts. */
export function numberOf(doc, id) {
  const element = h("span.number");
  return doc.watch(id, element, ({ fields }) => (element.textContent = fields.number ?? fields.locked_number ?? ""));
}

export function buildShot(shell, id, doc) {
  const description = field(doc, id, "description", { inline: true, multiline: true, placeholder: "What we see" });
  const header = h(
    "header",
    {},
    grip(doc, id),
    numberOf(doc, id),
    field(doc, id, "framing", { inline: true, placeholder: "Framing" }),
    field(doc, id, "seconds", { inline: true, label: "Length in seconds", placeholder: "auto" }),
    slotChip(doc, id, "sound", { quiet: true }),
    slotChip(doc, id, "clip", { glyph: "film", quiet: true }),
    menuButton("Shot actions", () => shotEntries(doc, id, description.firstChild)),
  );
  shell.append(
    slotPicture(doc, id, "frame"),
    header,
    h(".action", {}, slotPlayer(doc, id, "narration"), description),
    itemList(doc, id, { selector: ".lines", shell: ".line", build: buildLine }),
    slotReasons(doc, id),
    cutNotices(doc, id),
    h(
      "footer",
      {},
      button("Add line", () => addLine(doc, { parent: id }), { glyph: "speech", look: "plain" }),
      button("Add shot after", () => addShot(doc, after(doc, id)), { glyph: "add", look: "plain" }),
    ),
  );
}

function buildLine(shell, id, doc) {
  const speaker = h(
    ".speaker",
    {},
    field(doc, id, "character", { inline: true, placeholder: "Who" }),
    field(doc, id, "direction", { inline: true, placeholder: "how" }),
    grip(doc, id),
    menuButton("Line actions", () => lineEntries(doc, id)),
  );
  const text = field(doc, id, "text", { inline: true, multiline: true, label: "Line", placeholder: "What they say" });
  shell.append(slotPlayer(doc, id, "voice", { label: "line" }), speaker, text, slotReasons(doc, id));
}

const shotEntries = (doc, id, description) => [
  { label: "Play from here", glyph: "play", run: () => openPlayer(doc, id) },
  { label: "Show on the timeline", glyph: "tracks", run: () => openTimeline(doc, id) },
  { label: "Who is in it…", glyph: "people", run: () => openBreakdown(doc, id) },
  { label: "Prompt and notes…", glyph: "edit", run: () => openDetails(doc, id) },
  { label: "Direct…", glyph: "people", run: () => openStage(doc, id) },
  { label: "Draw…", glyph: "edit", run: () => openDrawing(doc, id) },
  { label: "Camera move…", glyph: "film", run: () => openMove(doc, { item: id, scene: doc.items.get(id).parent }) },
  { label: "Narration…", glyph: "speech", run: () => openTakes(doc, id, "narration") },
  { label: "Sound…", glyph: "sound", run: () => openTakes(doc, id, "sound") },
  { label: "Clip…", glyph: "film", run: () => openTakes(doc, id, "clip") },
  { label: "Split shot", glyph: "split", run: () => splitDescription(doc, id, description) },
  ...structureEntries(doc, id),
];

function lineEntries(doc, id) {
  const { dual } = doc.items.get(id).fields;
  const toggleDual = () => doc.edit({ op: "change", item: id, fields: { dual: !dual } });
  return [
    { label: "Record…", glyph: "microphone", run: () => openRecorder(doc, id) },
    { label: "Voice takes…", glyph: "sound", run: () => openTakes(doc, id, "voice") },
    { label: dual ? "Speak after the line before" : "Speak over the line before", glyph: "speech", run: toggleDual },
    { label: "Start a new shot here", glyph: "split", run: () => splitAtLine(doc, id) },
    ...structureEntries(doc, id),
  ];
}
