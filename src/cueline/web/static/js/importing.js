// Sends files to be imported, and asks the person whatever the importer cannot decide.
import { post } from "./api.js";
import { ask, askName } from "./dialogs.js";
import { capitalised, counted } from "./format.js";
import { costsWork, previewImport } from "./import-preview.js";
import { toast } from "./toasts.js";

const MEDIA = /\.(png|jpe?g|jfif|webp|gif|psd|avif|bmp|hei[cf]|tiff?|wav|mp3|flac|ogg|opus|aac|aiff?|m4a|mp4|mov|webm)$/i;
const REPLACE = "Replace the text";
const COLUMN_ANSWERS = { seconds: "Each shot's length", extra: "Something else; keep it", ignore: "Leave it out" };

export const isMedia = (file) => MEDIA.test(file.name);
/** A file with no suffix may be anything. */
export const isScript = (file) => file.name.includes(".") && !isMedia(file) && !/^(image|audio|video)\//.test(file.type);

/** `files` is one script with its media, or pictures. Resolves to the import's reports, or to none if the person backs out. */
export async function importFiles(files, choices = {}) {
  try {
    const rehearsed = await send(files, choices, true);
    if (choices.mustBeNew && !rehearsed[0]?.created) throw Object.assign(new Error(), { code: "conflict" });
    for (const report of rehearsed.filter(costsWork)) if (!(await previewImport(report, describeImport(report)))) return [];
    return await send(files, choices, false);
  } catch (error) {
    const answer = await question(error, choices, files[0]);
    return answer ? importFiles(files, { ...choices, ...answer }) : [];
  }
}

function send(files, { name, options = [], replace, confirm }, isDryRun) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  for (const option of options) form.append("option", option);
  if (name) form.append("name", name);
  if (replace) form.append("replace", "true");
  if (confirm) form.append("confirm", "true");
  if (isDryRun) form.append("dry_run", "true");
  const busy = toast(`${isDryRun ? "Reading" : "Importing"} ${files[0].name}…`, { stays: true });
  return post("/api/imports", form).finally(() => busy.remove());
}

async function question(error, { name, options = [], mustBeNew }, file) {
  if (error.code === "needs_confirmation") return (await ask("This may cost money", error.message, ["Import"])) && { confirm: true };
  if (error.code === "ambiguous_column") {
    const answers = error.choices.map((each) => COLUMN_ANSWERS[each] ?? capitalised(each.replaceAll("_", " ")));
    const answer = await ask(`What does the column “${error.column}” hold?`, error.message, answers);
    const choice = error.choices[answers.indexOf(answer)];
    return choice && { options: [...options, `column.${error.column}=${choice}`] };
  }
  const isOpenDocument = name && !mustBeNew;
  if (error.code !== "conflict" || (isOpenDocument && !error.choices)) throw error;
  let intro = name ? `There is already a document called “${name}”.` : "Another document has this file's name, and little else in common with it.";
  if (isOpenDocument) {
    const choice = await ask("Is this the right file?", `${file.name} has little in common with “${name}”.`, [REPLACE, "Import as a new document"]);
    if (!choice || choice === REPLACE) return choice && { replace: true };
    intro = `“${name}” stays as it is.`;
  }
  const other = await askName(isOpenDocument ? "Name the new document" : "That name is taken", intro, "Import");
  return other && { name: other, mustBeNew: true };
}

export function describeImport({ name, created, conflicts, unplaced, notes, ...report }) {
  const changes = ["added", "changed", "moved", "removed", "restored"].filter((what) => report[what].length);
  const told = changes.map((what) => `${report[what].length} ${what}`);
  if (unplaced.length) told.push(`${unplaced.length} unplaced`);
  if (conflicts.length) told.push(counted(conflicts.length, "conflict"));
  return [`${name}: ${created ? "imported" : told.join(", ") || "nothing has changed"}.`, ...notes].join("\n");
}
