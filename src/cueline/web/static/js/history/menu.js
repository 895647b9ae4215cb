// The menu entries that every document has.
import { path, post } from "../api.js";
import { askName } from "../dialogs.js";
import { openDeleted } from "./deleted.js";
import { openHistory } from "./view.js";

const pageOf = (name) => path`/documents/${name}`;

/** `then(name)` follows a rename, with the new name. A copy is opened. */
export const nameEntries = (name, then = () => {}) => [
  { label: "Duplicate…", glyph: "copy", run: () => renamed(name, "Duplicate", `${name} copy`, (copy) => location.assign(pageOf(copy))) },
  { label: "Rename…", glyph: "edit", run: () => renamed(name, "Rename", name, then) },
];

export const documentEntries = (doc) => [
  { label: "History…", glyph: "history", run: () => openHistory(doc) },
  { label: "Deleted items…", glyph: "trash", run: () => openDeleted(doc) },
  ...nameEntries(doc.name),
];

/** Whoever renames the document, its page goes to the new address. */
export function followRenames(doc, element) {
  doc.listen(element, ({ type, to }) => type === "renamed" && location.replace(pageOf(to)));
}

function renamed(name, verb, suggested, then) {
  const asked = askName(`${verb} ${name}`, null, verb, async (other) => {
    await post(path`/api/documents/${name}/${verb.toLowerCase()}`, { name: other });
    then(other);
  });
  document.activeElement.value = suggested;
  document.activeElement.select();
  return asked;
}
