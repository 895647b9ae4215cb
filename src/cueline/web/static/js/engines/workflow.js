// A ComfyUI workflow in an engine's form, with the places that a recipe's values will go.
import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { acceptDrops, chooseFiles } from "../files.js";
import { button } from "../icons.js";
import { attempt } from "../toasts.js";

// Far over the server's limit, which it states. This only spares reading a film that was dropped by mistake.
const MOST_BYTES_READ = 1024 ** 2;
const MARKS = {
  prompt: "Prompt",
  negative: "What to avoid",
  seed: "Seed",
  width: "Width",
  height: "Height",
  image: "Start picture",
  sketch: "Sketch guide",
  pose: "Pose guide",
  depth: "Depth guide",
  output: "File name",
};
const nameOf = (mark) => MARKS[mark] ?? mark.replace(/^reference(\d+)$/, "Character picture $1");
const rank = ({ mark }) => [...Object.keys(MARKS), mark].indexOf(mark);
const previewOf = async (file, use) => ({ file, ...(await post("/api/engine-setup/workflow", { file, ...use })) });

export async function readWorkflow(files, use = {}) {
  if (files.length !== 1) throw Object.assign(new Error("Drop one workflow at a time."), { code: "invalid_input" });
  return previewOf({ name: files[0].name, text: await files[0].slice(0, MOST_BYTES_READ).text() }, use);
}

export function workflowField({ name, label, hint }, value, dropped, capability) {
  const control = h("input.grow", { name, value, ariaLabel: label, placeholder: "Drop its file here", autocomplete: "off", oninput: () => show(null) });
  const outcome = h(".stack", { role: "status" });
  const use = () => ({ setting: name, capability: capability() });
  let held = null;

  function show(workflow) {
    held = workflow;
    if (workflow) control.value = workflow.file.name;
    fill(outcome, workflow && places(workflow));
  }

  async function take(files) {
    try {
      show(await readWorkflow(files, use()));
    } catch (error) {
      if (!error.code) throw error;
      fill(outcome, h("p.notice", {}, error.message), held && places(held));
    }
  }

  const choose = button("Choose…", () => chooseFiles(take, { accept: ".json" }), { glyph: "upload" });
  const parts = [h(".labelled", {}, h("span", {}, label), h(".row", {}, control, choose)), hint && h("p.quiet.small", {}, hint), outcome];
  show(dropped);
  const preview = () => held && attempt(async () => show(await previewOf(held.file, use())));
  return { control, element: acceptDrops(h(".setting", {}, parts), take), file: () => held?.file, take, preview };
}

function places({ places: found, missing, saves, holds_key: holdsKey, capability }) {
  const row = ({ mark, node, title, input }) => h("tr", {}, h("th", { scope: "row" }, nameOf(mark)), h("td", {}, title, h("span.quiet", {}, ` #${node}`)), h("td", {}, h("code", {}, input)));
  const headings = h("tr", {}, ["Value", "Goes to node", "Input"].map((each) => h("th", {}, each)));
  const advice = (mark) => (["width", "height"].includes(mark) ? `, or give its ${mark} in Options` : "");
  const warnings = [
    ...missing.map((mark) => `${nameOf(mark)}: no place was found. In ComfyUI, write $${mark} where it should go${advice(mark)}.`),
    !saves && `It saves no ${capability}. End it in ${capability === "video" ? "SaveVideo" : "SaveImage"}.`,
    holdsKey && "It holds a key. That stays in its file, and no document gets a copy.",
  ];
  return [found.length && h("table.workflow-places", {}, headings, found.toSorted((one, other) => rank(one) - rank(other)).map(row)), warnings.map((text) => text && h("p.notice.small", {}, text))];
}
