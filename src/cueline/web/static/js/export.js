// The export dialog: choose a format, follow the progress, download.
import { call, get, post } from "./api.js";
import { dialog } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { onSubmit } from "./forms.js";
import { button, icon } from "./icons.js";
import { renderStale } from "./slot-actions.js";
import { withoutFlags } from "./wording.js";

const POLL_MILLISECONDS = 250;

/**
 * `formats` gives each suffix a name, in the order to offer them, or null to leave it out.
 * `options` gives a suffix its exporter's settings, as `{key: {label, choices}}`, or with `ticks`, `{value: label}`, to choose several.
 * `parts` names what a range counts. `renderMissing(request)` asks for the takes that an export lacks.
 */
export function openExport(doc, formats = {}, { options = {}, parts = "Range", renderMissing = () => renderStale(doc), hasDrafts = true } = {}) {
  const named = { ...formats, cueline: "Full archive" };
  const isOffered = (suffix) => doc.kind.exports.includes(suffix) && named[suffix] !== null;
  const suffixes = [...new Set([...Object.keys(named), ...doc.kind.exports])].filter(isOffered);
  const choice = (suffix, index) =>
    h("label", {}, h("input", { type: "radio", name: "format", value: suffix, checked: !index }), h("span.grow", {}, named[suffix]), h("code", {}, `.${suffix}`));
  const [settings, outcome] = [h(".form"), h(".outcome.stack", { role: "status" })];
  const start = h("button.primary", { disabled: !suffixes.length }, "Export");
  const form = h(
    "form.stack",
    {},
    h(".formats", { role: "radiogroup", ariaLabel: "Format", onchange: showSettings }, suffixes.map(choice)),
    settings,
    hasDrafts && h("label.row", {}, h("input", { type: "checkbox", name: "draft" }), "Draft: export even if takes are missing"),
    h(".actions", {}, start),
  );

  function showSettings() {
    const setting = ([name, { label, choices, ticks }]) =>
      ticks ? tickList(name, label, ticks) : h("label.labelled", {}, h("span", {}, label), h("select", { name }, choices.map((each) => h("option", {}, each))));
    const range = h("input", { name: "only", placeholder: "All, or such as 3-7" });
    const own = Object.entries(options[form.elements.format?.value] ?? {}).map(setting);
    fill(settings, h("label.labelled", {}, h("span", {}, parts), range), own);
  }

  onSubmit(form, ({ format, only, draft, ...chosen }) => run(doc, { format, only: only || null, draft: Boolean(draft), options: chosen }, outcome, renderMissing), settings);
  showSettings();
  dialog("Export", [form, outcome]);
}

/** The form gets the values that are ticked, with commas between them. */
function tickList(name, label, ticks) {
  const chosen = h("input", { type: "hidden", name });
  const onchange = () => (chosen.value = boxes.filter(({ checked }) => checked).map(({ value }) => value).join(","));
  const boxes = Object.keys(ticks).map((value) => h("input", { type: "checkbox", value, onchange }));
  return h(".labelled.whole", { role: "group", ariaLabel: label }, h("span", {}, label), h(".row", {}, boxes.map((box) => h("label.row", {}, box, ticks[box.value]))), chosen);
}

async function run(doc, request, outcome, renderMissing) {
  let job = await post(`${doc.url}/exports`, request);
  const url = `/api/exports/${job.id}`;
  const bar = h("progress.grow", { ariaLabel: "Progress of the export" });
  let isCancelled = false;
  fill(outcome, h(".row", {}, bar, button("Cancel export", () => (isCancelled = true))));
  outcome.scrollIntoView({ block: "nearest" });
  try {
    while (job.state === "running") {
      if (job.fraction) bar.value = job.fraction;
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      if (isCancelled) return await call("DELETE", url);
      job = await get(url);
    }
  } finally {
    fill(outcome);
  }
  if (job.state === "failed") {
    const mends = job.code === "render_failed" && [
      !request.draft && button("Export a draft", () => run(doc, { ...request, draft: true }, outcome, renderMissing)),
      button("Render what is missing", () => renderMissing(request), { glyph: "render" }),
    ];
    fill(outcome, h("p.notice", {}, withoutFlags(job.explanation || job.reason)), h(".actions", {}, mends));
  } else {
    const link = h("a.button", { href: `${url}/file`, download: "" }, icon("download"), `Download ${doc.name}.${job.format}`);
    fill(outcome, job.notes.length > 0 && h("p.notice", {}, withoutFlags(job.explanation)), link);
    // A long export goes on after its dialog has closed, and its file must still arrive.
    link.click();
  }
  outcome.scrollIntoView({ block: "nearest" });
}
