// Making a volume, and the comics in one.
import { call, getAll, path } from "../api.js";
import { dialog, menuButton } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { grip } from "../grip.js";
import { ROOT } from "../live-document.js";
import { addItem, structureEntries } from "../structure.js";
import { attempt } from "../toasts.js";

export function issueRow(doc, id) {
  const link = h("a");
  doc.watch(id, link, ({ fields }) => (fill(link, fields.comic).href = path`/documents/${fields.comic}`));
  return [grip(doc, id), h("h2.grow.clipped", {}, link), menuButton("Comic actions", () => structureEntries(doc, id))];
}

export async function addIssue(doc) {
  const comics = comicsAmong(await getAll("/api/documents"));
  if (!comics.length) return dialog("Add comic", h("p", {}, "There are no comics yet. Import a script first."));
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
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(() => run(new FormData(form)).then(() => element.close()));
  };
}
