// Forms and single controls that keep a refused value, with the reason beside it.
import { h } from "./dom.js";
import { pressed } from "./presses.js";
import { unsaved } from "./saves.js";

const refusals = new WeakMap();

/** Show why a control's value was refused, or with no `reason` take that away. */
export function showRefusal(control, reason) {
  refusals.get(control)?.remove();
  control.ariaInvalid = reason ? true : null;
  if (!reason) return;
  refusals.set(control, h("p.notice.refusal", { role: "alert" }, reason));
  (control.closest("label") ?? control).after(refusals.get(control));
}

/** Run `action(values)` once for each submission. A refusal is shown after `beside`: by default, the first text box. */
export function onSubmit(form, action, beside) {
  const submit = pressed(async () => {
    const control = beside ?? form.querySelector("textarea, input:not([type=radio], [type=checkbox])") ?? form.lastElementChild;
    if (await isAccepted(control, () => action(Object.fromEntries(new FormData(form))))) return;
    control.focus();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event);
  });
  return form;
}

/**
 * For a control that is not one field of an item: `save()` runs when it changes, and before any action.
 * It has the class `unsaved` until then, and whatever redraws it should leave it alone.
 */
export function savesItself(control, save) {
  let [saving, sent] = [Promise.resolve(), null];
  const text = () => JSON.stringify([control.value, control.checked]);
  const entry = { element: control, troubled: false, save: () => (saving = saving.then(send)) };

  async function send() {
    if (!unsaved.has(entry) || sent === text()) return;
    sent = text();
    entry.troubled = !(await isAccepted(control, save));
    if (!entry.troubled && sent === text()) mark(false);
    // The same text may be taken later, once the server is back.
    if (entry.troubled) sent = null;
  }

  function mark(isUnsaved) {
    control.classList.toggle("unsaved", isUnsaved);
    unsaved[isUnsaved ? "add" : "delete"](entry);
    if (!isUnsaved) sent = null;
  }

  entry.orphaned = () => (entry.troubled ? mark(false) : entry.save());
  control.addEventListener("input", () => mark(true));
  control.addEventListener("change", entry.save);
  return control;
}

async function isAccepted(control, action) {
  try {
    await action();
    showRefusal(control, null);
    return true;
  } catch (error) {
    if (!error.code) console.error(error);
    showRefusal(control, error.message);
    return false;
  }
}
