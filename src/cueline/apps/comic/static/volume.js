// Making a volume, and the comics in one.
import { call, getAll, mediaUrl, path, post } from "/static/js/api.js";
import { dialog, menuButton } from "/static/js/dialogs.js";
import { h, redraw } from "/static/js/dom.js";
import { keepFresh } from "/static/js/events.js";
import { counted } from "/static/js/format.js";
import { onSubmit } from "/static/js/forms.js";
import { grip } from "/static/js/grip.js";
import { button } from "/static/js/icons.js";
import { ROOT } from "/static/js/live-document.js";
import { queueProgress } from "/static/js/queue-progress.js";
import { addItem, deleteItem, structureEntries } from "/static/js/structure.js";

// The summaries of all documents by name, and what draws each row from them.
let summaries, refresh;
const rows = new Map();

async function readSummaries() {
  const found = await Promise.all([false, true].map((deleted) => getAll("/api/documents", { deleted })));
  summaries = new Map(found.flat().map((each) => [each.name, each]));
  for (const show of rows.values()) show();
}

export function issueRow(doc, id) {
  const element = h(".row.grow");
  function show() {
    const name = doc.items.get(id).fields.comic;
    if (summaries) redraw(element, [name, summaries.get(name)], ([, comic]) => (comic?.deleted === false ? living(comic) : gone(name, comic)));
  }
  rows.set(id, show);
  refresh ??= keepFresh(readSummaries, (event) => event.document, 800);
  const remove = { label: "Take out of the volume", glyph: "trash", run: () => deleteItem(doc, id) };
  const moves = () => structureEntries(doc, id).filter(({ glyph }) => glyph !== remove.glyph);
  return [grip(doc, id), doc.watch(id, element, show), menuButton("Comic actions", () => [...moves(), remove])];
}

const living = ({ name, title, thumbnail, counts, progress }) => [
  thumbnail && h("img", { src: mediaUrl(thumbnail, 320), alt: "" }),
  h("h2.grow.clipped", {}, h("a", { href: path`/documents/${name}` }, title || name)),
  progress.waiting + progress.running > 0 && queueProgress(progress),
  h("span.quiet.small", {}, counted(counts.page ?? 0, "page")),
];

const gone = (name, comic) => [
  h("h2.grow.clipped.quiet", {}, h("s", {}, comic?.title || name)),
  h("span.badge.failed", {}, comic ? "Deleted" : "Not in this workspace"),
  comic && button("Restore", () => post(path`/api/documents/${name}/restore`)),
];

export async function addIssue(doc) {
  const ids = doc.root.children.items;
  const [documents] = await Promise.all([getAll("/api/documents"), doc.load(ids)]);
  const held = ids.map((id) => doc.items.get(id).fields.comic);
  const all = comicsAmong(documents);
  const comics = all.filter((name) => !held.includes(name));
  const none = all.length ? "Every comic is in this volume already." : "There are no comics yet. Import a script first.";
  if (!comics.length) return dialog("Add comic", h("p", {}, none));
  const choice = h("select", { name: "comic" }, comics.map((name) => h("option", {}, name)));
  submitted("Add comic", "Add", [labelled("Comic", choice)], (form) =>
    addItem(doc, "issue", { parent: ROOT }, { fields: { comic: form.get("comic") } }),
  );
}

export async function openCollect(doc) {
  const documents = await getAll("/api/documents");
  const choice = (name) =>
    h("label.row", {}, h("input", { type: "checkbox", name: "comic", value: name, checked: name === doc.name }), name);
  const name = h("input", { name: "name", required: true, value: `${doc.name}-volume`, autocomplete: "off" });
  const comics = h(".stack", { role: "group", ariaLabel: "Comics" }, comicsAmong(documents).map(choice));
  submitted("Collect in a volume", "Make volume", [labelled("Name", name), comics], async (form) => {
    if (documents.some((each) => each.name === name.value)) {
      throw Object.assign(new Error(`There is already a document “${name.value}”.`), { code: "conflict" });
    }
    await call("PUT", path`/api/volumes/${name.value}`, { comics: form.getAll("comic") });
    location.assign(path`/documents/${name.value}`);
  });
}

function comicsAmong(documents) {
  const names = documents.filter(({ kind }) => kind === "comic").map(({ name }) => name);
  return names.sort(new Intl.Collator(undefined, { numeric: true }).compare);
}

const labelled = (label, control) => h("label.labelled", {}, h("span", {}, label), control);

function submitted(title, action, controls, run) {
  const form = h("form.stack", {}, controls, h(".actions", {}, h("button.primary", {}, action)));
  const element = dialog(title, form);
  onSubmit(form, () => run(new FormData(form)).then(() => element.close()));
}
