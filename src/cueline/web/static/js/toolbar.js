// What every document's page starts with: the live document, and the bar above it.
import { get, post } from "./api.js";
import { conflictsButton } from "./conflicts.js";
import { fill, h, redraw } from "./dom.js";
import { coalesced } from "./events.js";
import { field } from "./fields.js";
import { acceptDrops } from "./files.js";
import { followRenames } from "./history/menu.js";
import { undoButtons } from "./history/undo.js";
import { button } from "./icons.js";
import { updateFromDrop } from "./import-outcomes.js";
import { LiveDocument, ROOT } from "./live-document.js";
import { keepPlace } from "./place.js";
import { queueProgress } from "./queue-progress.js";
import { cancelRenders, renderStale } from "./slot-actions.js";
import { keepDrawn } from "./stage/drawings.js";
import { toast } from "./toasts.js";
import { failuresButton } from "./troubles.js";
import { unplacedTray } from "./unplaced.js";

const toolbar = document.getElementById("toolbar");

export async function openDocument() {
  try {
    return await LiveDocument.open(toolbar.dataset.name, toolbar.dataset.kind);
  } catch (error) {
    toast(error.message, { failed: true, stays: true });
    throw error;
  }
}

/** The title, progress, conflicts, undo and Render, with a kind's own `buttons`. The page then takes a dropped script, and keeps its place. */
export function fillToolbar(doc, ...buttons) {
  const hasTitle = "title" in doc.spec(ROOT).fields;
  const title = hasTitle ? field(doc, ROOT, "title", { inline: true, placeholder: doc.name }) : doc.name;
  const render = button("Render", () => renderStale(doc), { glyph: "render", look: "primary" });
  render.title = "Render everything that is missing or stale";
  fill(toolbar, h("h1", {}, title), activity(doc), failuresButton(doc), deletion(doc), conflictsButton(doc), undoButtons(doc), h(".tools", {}, buttons, render));
  new ResizeObserver(() => document.documentElement.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`)).observe(toolbar);
  acceptDrops(document.documentElement, (files) => updateFromDrop(doc, files));
  keepPlace(doc);
  if (Object.values(doc.kind.items).some(({ fields }) => "staging" in fields)) keepDrawn(doc);
  unplacedTray(doc);
  followRenames(doc, toolbar);
}

function activity(doc) {
  const element = h(".activity");
  const stop = button("Stop rendering", () => cancelRenders(doc.name), { glyph: "close", look: "icon" });
  const link = h("a", { href: `/queue?${new URLSearchParams({ document: doc.name })}` });
  const refresh = coalesced(async () => {
    const progress = await get(`${doc.url}/progress`);
    element.hidden = !(progress.waiting + progress.running);
    redraw(link, progress, queueProgress);
  }, 600, 50);
  element.hidden = true;
  refresh();
  return doc.listen(fill(element, link, stop), ({ type }) => !["progress", "edited"].includes(type) && refresh());
}

function deletion(doc) {
  const restore = button("Restore", () => post(`${doc.url}/restore`));
  const element = h(".notice.row", { role: "alert" }, "This document has been deleted.", restore);
  return doc.watch(ROOT, element, ({ deleted }) => (element.hidden = !deleted));
}
