// Adding, deleting and moving items.
import { capitalised } from "./format.js";
import { toastWithUndo } from "./history/undo.js";
import { reveal } from "./item-list.js";

/** `place` is `{parent}` or `{before}`. The focus goes to the field that `focus` names. */
export async function addItem(doc, kind, place, { fields, focus } = {}) {
  const [{ id }] = await doc.edit({ op: "add", kind, fields, ...place });
  reveal(id, focus && `[name="${focus}"]`);
  return id;
}

export const after = (doc, id) => ({ parent: doc.items.get(id).parent, before: doc.following(id) });

export async function deleteItem(doc, id) {
  const siblings = doc.siblings(id);
  const neighbour = doc.following(id) ?? siblings.at(-2);
  await doc.edit({ op: "delete", item: id });
  if (neighbour) reveal(neighbour, ".grip");
  await toastWithUndo(doc, `${capitalised(doc.items.get(id).kind)} deleted.`);
}

export async function moveItem(doc, id, place) {
  const [landed] = await doc.edit({ op: "move", item: id, ...place });
  return landed;
}

/** Move one place earlier (-1) or later (1). From the end of its list it goes into the next. */
export async function nudge(doc, id, step) {
  const { parent } = doc.items.get(id);
  const siblings = doc.siblings(id);
  const index = siblings.indexOf(id) + step;
  const place = index in siblings ? { parent, before: siblings[index + Math.max(step, 0)] ?? null } : await beyond(doc, id, step);
  if (!place) return;
  await moveItem(doc, id, place);
  reveal(id);
}

async function beyond(doc, id, step) {
  const { parent } = doc.items.get(id);
  const holders = parent ? doc.siblings(parent) : [];
  const holder = holders[holders.indexOf(parent) + step];
  if (!holder) return null;
  await doc.load([holder]);
  const { kind, children } = doc.items.get(holder);
  const { parents, group } = doc.spec(id);
  return parents.includes(kind) && { parent: holder, before: (step > 0 && children[group][0]) || null };
}

/** The menu entries that every item has. */
export const structureEntries = (doc, id) => [
  { label: "Move earlier", glyph: "earlier", run: () => nudge(doc, id, -1) },
  { label: "Move later", glyph: "later", run: () => nudge(doc, id, 1) },
  { label: `Delete ${doc.items.get(id).kind}`, glyph: "trash", run: () => deleteItem(doc, id) },
];
