// Splits a shot in two. Its lines move with their takes.
import { randomId } from "/static/js/api.js";
import { reveal } from "/static/js/item-list.js";
import { after } from "/static/js/structure.js";

export function splitAtLine(doc, line) {
  const lines = doc.siblings(line);
  return split(doc, doc.items.get(line).parent, lines.slice(lines.indexOf(line)));
}

/** At the caret if it is within the text, or else at the sentence nearest to the middle. */
export function splitDescription(doc, id, { value: text, selectionStart: caret }) {
  const starts = [...new Intl.Segmenter([], { granularity: "sentence" }).segment(text)].map(({ index }) => index);
  const [middle] = starts.slice(1).sort((one, other) => Math.abs(2 * one - text.length) - Math.abs(2 * other - text.length));
  const at = caret > 0 && caret < text.length ? caret : middle;
  const lines = doc.items.get(id).children.items;
  if (at) return split(doc, id, lines, { whole: text, first: text.slice(0, at).trim(), second: text.slice(at).trim() });
  return split(doc, id, lines.slice(text ? 0 : Math.ceil(lines.length / 2)));
}

async function split(doc, id, lines, { whole, first, second } = {}) {
  const added = `shot-${randomId()}`;
  const retype = (from, to) => (whole ? [{ op: "change", item: id, fields: { description: to }, expected: { description: from } }] : []);
  const moveLines = (parent) => lines.map((item) => ({ op: "move", item, parent }));
  const add = { op: "add", kind: "shot", id: added, fields: { description: second }, ...after(doc, id) };
  await doc.edit(add, ...retype(whole, first), ...moveLines(added));
  reveal(added, '[name="description"]');
}
