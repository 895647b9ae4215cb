// The words beside a sheet: a cover's fields, or a page's panels and their balloons.
import { randomId } from "/static/js/api.js";
import { dialog, menuButton } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { field, labelledField } from "/static/js/fields.js";
import { chooseFiles, PICTURES } from "/static/js/files.js";
import { grip } from "/static/js/grip.js";
import { button } from "/static/js/icons.js";
import { itemList, reveal } from "/static/js/item-list.js";
import { renderSlot, renderStale, uploadTakes } from "/static/js/slot-actions.js";
import { slotChip, slotReasons } from "/static/js/slot-views.js";
import { openStage } from "/static/js/stage/dialog.js";
import { addItem, after, structureEntries } from "/static/js/structure.js";
import { openTakes } from "/static/js/takes.js";
import { useOwnArt } from "./own-art.js";

const DETAILS = {
  cover: { lettering: { label: "Letter the title and author" } },
  page: {
    rows: { label: "Panels in each row", placeholder: "Automatic, or such as 2-3-1" },
    art: { label: "Draw", choices: ["panels", "page"], optional: true },
    lettering: { label: "Letter the balloons" },
    description: { multiline: true },
  },
  panel: { shape: { label: "Width over height of its art", placeholder: "As the panel is" } },
};

// The lists' builders must each stay one function, and a page has one document.
let doc;

export function coverScript(opened, id, heading) {
  doc = opened;
  return h(
    ".script.stack",
    {},
    h(".row", {}, heading, chips(id), menuButton("Cover actions", () => artEntries(id))),
    slotReasons(doc, id),
    labelledField(doc, id, "description", { label: "What it shows", multiline: true }),
    labelledField(doc, id, "text", { label: "Tagline or blurb", multiline: true }),
  );
}

export function pageScript(opened, id, heading) {
  doc = opened;
  const entries = () => [
    { label: "Render this page", glyph: "render", run: () => renderStale(doc, [id]) },
    ...artEntries(id),
    { label: "Add page after", glyph: "add", run: () => addPage(doc, after(doc, id)) },
    ...structureEntries(doc, id),
  ];
  const addPanel = () => addItem(doc, "panel", { parent: id }, { focus: "description" });
  return h(
    ".script.stack",
    {},
    h(".row", {}, grip(doc, id), heading, chips(id), menuButton("Page actions", entries)),
    slotReasons(doc, id),
    itemList(doc, id, { selector: ".stack.panels", shell: ".comic-panel", build: buildPanel }),
    h(".row", {}, button("Add panel", addPanel, { glyph: "add", look: "plain" })),
  );
}

export async function addPage(opened, place) {
  const id = `page-${randomId()}`;
  const [, panel] = await opened.edit({ op: "add", kind: "page", id, ...place }, { op: "add", kind: "panel", parent: id });
  reveal(panel.id, '[name="description"]');
}

function buildPanel(shell, id) {
  const addBalloon = () => addItem(doc, "balloon", { parent: id }, { focus: "character" });
  const add = button("Add balloon", addBalloon, { glyph: "speech", look: "icon" });
  const menu = menuButton("Panel actions", () => [...artEntries(id), ...structureEntries(doc, id)]);
  shell.append(
    h(".row", {}, grip(doc, id), h("h3.grow", {}, "Panel"), field(doc, id, "size", { inline: true }), add, chips(id), menu),
    field(doc, id, "description", { inline: true, multiline: true, placeholder: "What the panel shows" }),
    slotReasons(doc, id),
    itemList(doc, id, { selector: ".balloons", shell: ".balloon", build: buildBalloon }),
  );
}

function buildBalloon(shell, id) {
  const change = (fields) => () => doc.edit({ op: "change", item: id, fields });
  const entries = () => {
    const { centre, tail, off_panel: isOff } = doc.items.get(id).fields;
    return [
      (centre || tail) && { label: "Place automatically", glyph: "retry", run: change({ centre: null, tail: null }) },
      { label: isOff ? "Speaker is seen" : "Speaker is off panel", glyph: "people", run: change({ off_panel: !isOff }) },
      ...structureEntries(doc, id),
    ];
  };
  shell.append(
    grip(doc, id),
    field(doc, id, "type", { inline: true }),
    field(doc, id, "character", { inline: true, placeholder: "Who" }),
    field(doc, id, "text", { inline: true, multiline: true, placeholder: "Words" }),
    menuButton("Balloon actions", entries),
  );
  doc.watch(id, shell, ({ fields }) => (shell.dataset.type = fields.type));
}

const chips = (id) => [slotChip(doc, id, "proof", { glyph: "picture" }), slotChip(doc, id, "final", { glyph: "check", quiet: true })];

const ownArt = (id) => document.querySelector(`[data-art="${CSS.escape(id)}"]`)?.dataset.own;

const uploadArt = (id) => chooseFiles((files) => uploadTakes(doc, id, "final", files), { accept: PICTURES });

const artEntries = (id) => [
  doc.items.get(id).kind !== "page" && { label: "Direct…", glyph: "people", run: () => openStage(doc, id) },
  { label: "Use my own art", glyph: "upload", run: () => uploadArt(id) },
  ownArt(id) === "proof" && { label: "Mark as finished art", glyph: "check", run: () => useOwnArt(doc, id, true) },
  ownArt(id) === "final"
    ? { label: "Mark as a sketch", glyph: "edit", run: () => useOwnArt(doc, id, false) }
    : { label: "Render the final", glyph: "render", run: () => renderSlot(doc, id, "final") },
  { label: "Proofs", glyph: "picture", run: () => openTakes(doc, id, "proof") },
  { label: "Finals", glyph: "picture", run: () => openTakes(doc, id, "final") },
  { label: "Details", glyph: "sliders", run: () => openDetails(id) },
];

function openDetails(id) {
  const prompt = { multiline: true, placeholder: "Given to the image engine in place of the description" };
  const place = { placeholder: "As the description says, or such as INT. KITCHEN - NIGHT" };
  const fields = Object.entries({ ...DETAILS[doc.items.get(id).kind], place, prompt });
  dialog("Details", h(".form", {}, fields.map(([name, options]) => labelledField(doc, id, name, options))));
}
