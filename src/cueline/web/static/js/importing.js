// Sends files to be imported, and asks the person whatever the importer cannot decide.
import { post } from "./api.js";
import { ask, askName } from "./dialogs.js";
import { counted } from "./format.js";
import { toast } from "./toasts.js";

const MEDIA = /\.(png|jpe?g|jfif|webp|gif|psd|avif|bmp|hei[cf]|tiff?|wav|mp3|flac|ogg|opus|aac|aiff?|m4a|mp4|mov|webm)$/i;

export const isMedia = (file) => MEDIA.test(file.name);

/** `files` is one script with its media, or pictures. Resolves to the import's reports, or to none if the person backs out. */
export async function importFiles(files, { name, options = [] } = {}) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  for (const option of options) form.append("option", option);
  if (name) form.append("name", name);
  const busy = toast(`Importing ${files[0].name}…`, { stays: true });
  try {
    return await post("/api/imports", form).finally(() => busy.remove());
  } catch (error) {
    const answer = await question(error, name, options);
    return answer ? importFiles(files, answer) : [];
  }
}

async function question(error, name, options) {
  if (error.code === "ambiguous_column") {
    const choice = await ask(`What does the column “${error.column}” hold?`, "It could be read in more than one way.", error.choices);
    return choice && { name, options: [...options, `column.${error.column}=${choice}`] };
  }
  if (error.code !== "conflict" || name) throw error;
  const other = await askName("That name is taken", "Another document has this file's name, and little else in common with it.", "Import");
  return other && { name: other, options };
}

export function describeImport({ name, created, conflicts, notes, ...report }) {
  const changes = ["added", "changed", "moved", "removed", "restored"].filter((what) => report[what].length);
  const told = changes.map((what) => `${report[what].length} ${what}`);
  if (conflicts.length) told.push(counted(conflicts.length, "conflict"));
  return [`${name}: ${created ? "imported" : told.join(", ") || "nothing has changed"}.`, ...notes].join("\n");
}
