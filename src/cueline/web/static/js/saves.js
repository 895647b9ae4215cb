// What has been typed and is not stored yet. Every action waits for it.

/** Each has `save()`, which resolves once its text is stored or refused, and `troubled` if it was refused. */
export const unsaved = new Set();

/** With nothing to save it runs at once, since browsers open choosers and play sound only in a gesture. */
export function afterSaves(action) {
  if (!unsaved.size) return action();
  return Promise.allSettled([...unsaved].map((each) => each.save())).then(action);
}

addEventListener("beforeunload", (event) => {
  for (const each of unsaved) {
    if (each.troubled) event.preventDefault();
    else each.save();
  }
});
