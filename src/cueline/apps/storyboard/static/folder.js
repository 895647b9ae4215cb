// Gives a folder of drawings or recordings to shots and lines, once a person has seen the match.
import { post } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { fill, h } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { counted } from "/static/js/format.js";
import { toastWithUndo } from "/static/js/history/undo.js";
import { button } from "/static/js/icons.js";
import { isMedia } from "/static/js/importing.js";

// With one of these, media is what a script names. Any other file is listed as not used.
const SCRIPT = /\.(fountain|spmd|fdx|csv|tsv|xlsx|storyboarder|cueline|otioz?|xml)$/i;
// The server takes so many parts in one form, and so many bytes.
const BATCH = { files: 400, bytes: 500 * 2 ** 20 };

export function isFolderOfMedia(files) {
  const isFolder = files.some(({ name }) => name.includes("/"));
  return files.some(isMedia) && (isFolder ? !files.some(({ name }) => SCRIPT.test(name)) : files.every(isMedia));
}

export function openFolder(doc, files) {
  const byName = new Map(files.map((file) => [file.name, file]));
  const hasSound = files.some((file) => isMedia(file) && !isPicture(file.name));
  const only = h("input", { placeholder: "All, or such as 3-7", autocomplete: "off" });
  const character = h("input", { placeholder: "Everyone", autocomplete: "off" });
  const slot = h("select", {}, [["", "Lines"], ["narration", "Narration"], ["sound", "Shots' sounds"]].map(([value, label]) => h("option", { value }, label)));
  const [inOrder, keepSilence] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const [table, summary] = [h(".matched"), h("span.grow.words", { role: "status" })];
  const use = button("Use them", upload, { look: "primary" });
  const previews = new Map();
  let [matches, asked] = [[], 0];

  const match = coalesced(async () => {
    const request = asked;
    const body = { files: [...byName.keys()], only: only.value.trim() || null, character: character.value.trim() || null, slot: slot.value || null, in_order: inOrder.checked };
    const found = await post(`${doc.url}/uploads/match`, body).catch((error) => error);
    if (request !== asked) return;
    matches = Array.isArray(found) ? found : [];
    const usable = matches.filter(({ problem }) => !problem).length;
    summary.textContent = found.message ?? `${usable.toLocaleString()} of ${counted(matches.length, "file")} matched.`;
    use.disabled = !usable;
    fill(table, matches.map(row));
  }, 200);

  function ask() {
    asked++;
    use.disabled = true;
    match();
  }

  function row({ file, number, caption, slot, rule, problem }) {
    if (isPicture(file) && !previews.has(file)) previews.set(file, URL.createObjectURL(byName.get(file)));
    const preview = previews.has(file) ? h("img", { src: previews.get(file), alt: "", loading: "lazy" }) : h("span");
    const place = problem ? h("span.toned.stale", {}, problem) : h("span.clipped", {}, h("b", {}, number), " ", caption);
    return h(".match", {}, preview, h("span.clipped", { title: file }, file.split("/").at(-1)), place, h("span.quiet.small", {}, !problem && `${slot}, by ${rule}`));
  }

  async function upload() {
    const [wanted, done] = [matches.filter(({ problem }) => !problem), []];
    for (const batch of batches(wanted, ({ file }) => byName.get(file).size)) {
      summary.textContent = `Sending ${(done.length + batch.length).toLocaleString()} of ${counted(wanted.length, "file")}…`;
      const form = new FormData();
      form.append("keep_silence", keepSilence.checked);
      for (const { file, item, slot } of batch) {
        form.append("file", byName.get(file));
        form.append("to", `${item}/${slot}`);
      }
      const answers = await post(`${doc.url}/uploads`, form).catch(({ message }) => batch.map(() => ({ problem: message })));
      done.push(...batch.map((each, index) => ({ ...each, problem: answers[index].problem })));
    }
    const failed = done.filter(({ problem }) => problem);
    const told = `${counted(done.length - failed.length, "file")} placed.`;
    if (!failed.length) {
      element.close();
      return toastWithUndo(doc, told);
    }
    fill(table, failed.map(row));
    [summary.textContent, use.disabled] = [`${told} These could not be used.`, true];
  }

  const labelled = (label, control) => h("label.labelled", {}, h("span", {}, label), control);
  const options = h(
    ".stack",
    { oninput: ask },
    h(".form", {}, labelled("Scenes", only), hasSound && [labelled("Recordings are for", slot), labelled("Character", character)]),
    h(".row", {}, h("label.row", {}, inOrder, "In order, whatever their numbers"), hasSound && h("label.row", {}, keepSilence, "Keep the silence at their ends")),
  );
  const element = dialog(`Place ${counted(files.length, "file")}`, [options, table, h(".row", {}, summary, button("Cancel", () => element.close()), use)], { look: "wide" });
  element.addEventListener("close", () => previews.forEach((url) => URL.revokeObjectURL(url)));
  ask();
}

const isPicture = (name) => /\.(png|jpe?g|webp|gif|avif|bmp|tiff?|hei[cf])$/i.test(name);

function batches(entries, sizeOf) {
  const all = [];
  let bytes = Infinity;
  for (const entry of entries) {
    bytes += sizeOf(entry);
    if (bytes > BATCH.bytes || all.at(-1).length === BATCH.files) {
      all.push([]);
      bytes = sizeOf(entry);
    }
    all.at(-1).push(entry);
  }
  return all;
}
