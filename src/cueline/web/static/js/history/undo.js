// Undo and redo, by keys and by buttons. The server keeps the steps, so they outlast the page.
import { get, post } from "../api.js";
import { h } from "../dom.js";
import { coalesced } from "../events.js";
import { button } from "../icons.js";
import { reveal } from "../item-list.js";
import { afterSaves } from "../saves.js";
import { attempt, toast } from "../toasts.js";

const ITEMS_READ_AT_ONCE = 60;
const OPPOSITE = { undo: "Redo", redo: "Undo", revert: "Undo" };
// Keys can be pressed faster than the server answers, and each press is one step.
let steps = Promise.resolve();
let lastToast;

/** The two buttons. From now on the keys work too. */
export function undoButtons(doc) {
  const [back, forth] = ["Undo", "Redo"].map((label) => {
    const verb = label.toLowerCase();
    // Not `pressed`, which would take two quick taps for one.
    const element = button(`${label} last change`, () => void step(doc, verb), { glyph: verb, look: "icon" });
    element.disabled = true;
    return element;
  });
  const refresh = coalesced(async () => {
    const { undo, redo } = await get(`${doc.url}/history/next`);
    show(back, "Undo", undo);
    show(forth, "Redo", redo);
  }, 150);
  addEventListener("keydown", (event) => pressKey(doc, event));
  // What is being typed can be undone before it is stored.
  addEventListener("input", (event) => isOurs(event.target) && (back.disabled = false));
  refresh();
  return doc.listen(h(".undoing", {}, back, forth), ({ type }) => ["edited", "history", "conflicts", "open", "reset"].includes(type) && refresh());
}

/** Say what has just been done, with a button that undoes that and not whatever has come since. */
export async function toastWithUndo(doc, text) {
  const { undo } = await get(`${doc.url}/history/next`);
  say(text, { action: undo && { label: "Undo", run: () => step(doc, "undo", { entry: undo.number }) } });
}

/** `verb` is `undo`, `redo` or `revert`. */
export function step(doc, verb, body) {
  return (steps = steps.then(() => attempt(() => afterSaves(() => take(doc, verb, body)))));
}

async function take(doc, verb, body) {
  if (!body && !(await get(`${doc.url}/history/next`))[verb]) return say(`Nothing to ${verb}.`);
  // The text is about to change under the caret, and that is no clash with someone else.
  document.activeElement?.dispatchEvent(new Event("yield"));
  const { summary, items, kept } = await post(`${doc.url}/${verb}`, body);
  const action = { label: OPPOSITE[verb], run: () => step(doc, OPPOSITE[verb].toLowerCase()) };
  say(summary, { action: items.length > 0 && action, stays: kept.length > 0 });
  await doc.load(items.slice(0, ITEMS_READ_AT_ONCE));
  const changed = items.find((id) => id && doc.items.get(id)?.deleted === false);
  if (changed) reveal(changed);
}

function say(text, options) {
  lastToast?.remove();
  lastToast = toast(text, options);
}

function show(element, label, entry) {
  element.disabled = !entry;
  element.title = entry ? `${label}: ${entry.summary}` : `Nothing to ${label.toLowerCase()}`;
}

/** A stored field's text is in the history. A form's, or one that was refused, is the browser's to undo. */
const isOurs = (control) => control.matches(".field:not(.unsaved) > *");

function pressKey(doc, event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
  // On a keyboard with no Latin letters, the key's place stands for its letter.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  const verb = letter === "z" ? (event.shiftKey ? "redo" : "undo") : letter === "y" && event.ctrlKey && "redo";
  if (!verb || (event.target.matches("input, textarea") && !isOurs(event.target))) return;
  event.preventDefault();
  // A key that is held down would run on after it is let go.
  if (!event.repeat) step(doc, verb);
}
