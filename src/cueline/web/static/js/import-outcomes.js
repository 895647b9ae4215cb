// Says what became of each file that was chosen or dropped.
import { path } from "./api.js";
import { ask, dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { counted } from "./format.js";
import { button, icon } from "./icons.js";
import { describeImport, importFiles, isMedia } from "./importing.js";
import { toast } from "./toasts.js";
import { suggestedOptions, withoutFlags } from "./wording.js";

const pageOf = (name) => path`/documents/${name}`;
const names = (files) => files.map(({ name }) => name).join(", ");

/** Import each script with the media that came with it, or else the pictures. `into` names the open document. */
export async function bringIn(files, { into, options } = {}) {
  const [scripts, media] = [files.filter((file) => !isMedia(file)), files.filter(isMedia)];
  const outcomes = [];
  for (const script of scripts) outcomes.push(...(await tryImport([script], media, into, options)));
  if (!scripts.length && media.length) outcomes.push(...(await tryImport([], media, into)));

  const reports = outcomes.flatMap(({ report }) => report ?? []);
  const told = new Set(outcomes.flatMap((each) => each.files));
  const unused = media.filter((file) => !told.has(file) && reports.every((report) => report.unused.includes(file.name)));
  if (unused.length) {
    const text = scripts.length && reports.length ? "Not used, since no script names them. Drop a picture on the shot that it is for." : "Not imported.";
    const mends = !into && scripts.length ? [{ label: "Make a board of them", run: () => bringIn(unused) }] : [];
    outcomes.push({ files: unused, text, mends });
  }
  show(outcomes, into);
}

export async function updateFrom(doc, files) {
  const scripts = files.filter((file) => !isMedia(file));
  if (scripts.length > 1) return toast(`Nothing was imported. Choose one of these scripts: ${names(scripts)}.`, { failed: true });
  return bringIn(files, { into: doc.name });
}

/** A drop is more easily an accident than a choice from the menu, so a file of another name is asked about. */
export async function updateFromDrop(doc, files) {
  if (doc.placeFiles?.(files)) return;
  const script = files.find((file) => !isMedia(file));
  if (!script) return toast(`Not used: ${names(files)}. Drop a picture or a sound on the place that it is for.`, { failed: true });
  const isNamesake = script.name.toLowerCase().startsWith(doc.name.toLowerCase());
  const question = `“${doc.name}” will follow the text of ${script.name}. What has not changed keeps its takes.`;
  if (isNamesake || (await ask("Update from this script?", question, ["Update"]))) await updateFrom(doc, files);
}

async function tryImport(scripts, media, into, options = []) {
  const files = [...scripts, ...media];
  const again = ({ label, option }) => ({ label, run: () => bringIn(files, { into, options: [...options, option] }) });
  try {
    const reports = await importFiles(files, { name: into, options });
    if (!reports.length) return [{ files: scripts, text: "Not imported.", isCancelled: true, mends: [] }];
    return reports.map((report) => {
      const text = describeImport(report);
      const used = media.filter(({ name }) => !report.unused.includes(name));
      return { files: [...scripts, ...used], report, text: withoutFlags(text), mends: suggestedOptions(text).map(again) };
    });
  } catch (error) {
    if (!error.code) throw error;
    const apart = into && error.code === "conflict" ? [{ label: "Import as a new document", run: () => bringIn(files, { options }) }] : [];
    return [{ files: scripts.length ? scripts : media, text: `${apart.length ? "It cannot update this document. " : ""}${error.message}`, mends: [...suggestedOptions(error.detail).map(again), ...apart] }];
  }
}

function show(outcomes, into) {
  const [only, ...others] = outcomes;
  if (outcomes.every(({ isCancelled }) => isCancelled)) return;
  if (only.report && !only.report.notes.length && !others.length) {
    if (only.report.created) location.assign(pageOf(only.report.name));
    else toast(only.text, { action: !into && { label: "Open", run: () => location.assign(pageOf(only.report.name)) } });
    return;
  }
  const mend = ({ label, run }) =>
    button(label, () => {
      element.close();
      return run();
    });
  const row = ({ files, report, text, mends }) =>
    h(
      report ? ".file-outcome.toned.done" : ".file-outcome.toned.stale",
      {},
      icon(report ? "check" : "warning"),
      h("div", {}, h("p.file-names", {}, h("b", {}, names(files))), h("p.words", {}, text)),
      h(".actions", {}, mends.map(mend), report && report.name !== into && h("a.button", { href: pageOf(report.name) }, "Open")),
    );
  const element = dialog(`Import of ${counted(new Set(outcomes.flatMap(({ files }) => files)).size, "file")}`, outcomes.map(row));
}
