// The menu entries that every document has.
import { path, post } from "../api.js";
import { askName } from "../dialogs.js";
import { openEngines } from "../engines/document.js";
import { openDeleted } from "./deleted.js";
import { openHistory } from "./view.js";

const pageOf = (name) => path`/documents/${name}`;
const rename = (name, other) => post(path`/api/documents/${name}/rename`, { name: other });

export const nameEntries = (name) => [
  { label: "Duplicate…", glyph: "copy", run: () => askName(`Duplicate ${name}`, null, "Duplicate", (copy) => duplicate(name, copy), `${name} copy`) },
  { label: "Rename…", glyph: "edit", run: () => askName(`Rename ${name}`, null, "Rename", (other) => rename(name, other), name) },
];

export const documentEntries = (doc) => [
  { label: "History…", glyph: "history", run: () => openHistory(doc) },
  { label: "Deleted items…", glyph: "trash", run: () => openDeleted(doc) },
  { label: "Engines…", glyph: "render", run: () => openEngines(doc) },
  ...nameEntries(doc.name),
];

/** Whoever renames the document, its page goes to the new address. */
export function followRenames(doc, element) {
  doc.listen(element, ({ type, to }) => type === "renamed" && location.replace(pageOf(to)));
}

async function duplicate(name, copy) {
  await post(path`/api/documents/${name}/duplicate`, { name: copy });
  location.assign(pageOf(copy));
}
