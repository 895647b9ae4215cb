// Getting files from a person, by a chooser or by a drop.
import { h } from "./dom.js";
import { attempt } from "./toasts.js";

// Windows does not count HEIC among pictures.
export const PICTURES = "image/*,.heic,.heif";

// A file that misses its target must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => hasFiles(event) && event.preventDefault());

export function chooseFiles(use, { accept, multiple } = {}) {
  const onchange = ({ target }) => attempt(() => use([...target.files]));
  h("input", { type: "file", accept, multiple, onchange }).click();
}

/** Files in a dropped folder are named by their paths within it. */
export function acceptDrops(element, use) {
  const highlight = (on) => element.classList.toggle("dropping", on);
  element.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    highlight(true);
  });
  element.addEventListener("dragleave", () => highlight(false));
  element.addEventListener("drop", (event) => {
    for (const each of document.querySelectorAll(".dropping")) each.classList.remove("dropping");
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map(filesOf);
    attempt(async () => use((await Promise.all(dropped)).flat()));
  });
  return element;
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");

function filesOf(item) {
  const entry = item.webkitGetAsEntry();
  return entry?.isDirectory ? filesBelow(entry) : item.getAsFile();
}

async function filesBelow(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [new File([await new Promise(entry.file.bind(entry))], entry.fullPath.slice(1))];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise(reader.readEntries.bind(reader))).length; ) found.push(...some);
  return (await Promise.all(found.map(filesBelow))).flat();
}
