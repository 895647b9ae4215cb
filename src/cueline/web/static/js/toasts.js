// Short messages at the foot of the page.
import { h } from "./dom.js";
import { afterSaves } from "./saves.js";

const SECONDS_SHOWN = 8;
const MOST_SHOWN = 3;
const holder = document.getElementById("toasts");

/** `action` is `{label, run}`. A toast that `stays` is there until it is answered. */
export function toast(text, { action, failed, stays } = {}) {
  function answer(label, run) {
    const onclick = () => {
      element.remove();
      attempt(run);
    };
    return h("button", { onclick }, label);
  }

  const element = h(
    failed ? ".toast.failed" : ".toast",
    { stays },
    h("span", {}, text),
    action && answer(action.label, action.run),
    stays && answer("Dismiss", () => {}),
  );
  const passing = [...holder.children].filter((each) => !each.stays);
  for (const old of passing.slice(0, 1 - MOST_SHOWN)) old.remove();
  // Everything outside an open dialog is out of reach, and lies below it.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(holder);
  holder.append(element);
  holder.togglePopover(true);
  if (!stays) setTimeout(() => element.remove(), SECONDS_SHOWN * 1000);
  return element;
}

/** Bring the toasts out of a dialog that is closing. */
export function rescueToasts(dialog) {
  if (!dialog.contains(holder)) return;
  document.body.append(holder);
  holder.togglePopover(true);
}

/** Run what a person asked for, once what they typed is saved, and tell them if it fails. */
export async function attempt(action) {
  try {
    return await afterSaves(action);
  } catch (error) {
    toast(error.message, { failed: true, action: error.mend });
    if (!error.code) console.error(error);
  }
}
