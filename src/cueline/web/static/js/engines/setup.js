// The form that adds or edits an engine, drawn from the settings that its type declares.
import { call, get, path, post } from "../api.js";
import { dialog } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { acceptDrops } from "../files.js";
import { onSubmit, showRefusal } from "../forms.js";
import { button } from "../icons.js";
import { toast } from "../toasts.js";
import { readWorkflow, workflowField } from "./workflow.js";

export const SETUP = "/api/engine-setup";
const read = () => Promise.all([get(`${SETUP}/types`), get(`${SETUP}/engines`)]);

/** Any of `type`, `name` and `settings` may be suggested, with the `models` to choose from and a dropped `workflow`. */
export async function addEngine({ type, name, ...suggested } = {}) {
  const [types, engines] = await read();
  const offered = Object.entries(types).filter(([, each]) => each.offered);
  const kind = h("select", { name: "type", onchange: () => show({}) }, offered.map(([value, { label }]) => h("option", { value, selected: value === type }, label)));
  const named = h("input", { name: "name", required: true, maxLength: 40, autocomplete: "off", oninput: () => (isNamed = true) });
  const holder = h(".stack");
  let [form, isNamed] = [null, false];

  function show(given) {
    form = settingsForm(types[kind.value].fields, {}, given);
    if (!isNamed) named.value = freeName((kind.value === type && name) || kind.value, engines);
    fill(holder, form.elements);
  }

  show(suggested);
  const save = async () => {
    await post(`${SETUP}/engines`, { name: named.value.trim(), type: kind.value, ...form.changes() });
    toast(`${named.value.trim()} has been added. Press Test to try it.`);
  };
  open("Add an engine", [labelled("Type", kind), labelled("Name", named), holder], "Add", save, () => form);
}

export async function editEngine(name) {
  const [types, { [name]: saved }] = await read();
  const form = settingsForm(types[saved.type]?.fields ?? [], saved.settings, {});
  const save = async () => {
    await call("PATCH", SETUP + path`/engines/${name}`, form.changes());
    toast(`${name} has been saved. A document keeps its model and options until you move it, under Engines in its menu.`);
  };
  open(`Edit ${name}`, [h("p.quiet", {}, types[saved.type]?.label ?? `Its type, ${saved.type}, is not installed.`), form.elements], "Save", save, () => form);
}

/** A workflow dropped on the page says for itself what it makes, and from what. */
export async function addWorkflow(files) {
  const workflow = await readWorkflow(files);
  await addEngine({ type: "comfyui", settings: { capability: workflow.capability }, workflow });
}

function open(title, parts, verb, save, current) {
  const actions = h(".actions", {}, button("Cancel", () => element.close()), h("button.primary", {}, verb));
  const form = h("form.stack.engine-form", {}, parts, actions);
  const element = dialog(title, form);
  acceptDrops(element, (files) => current().takeWorkflow(files));

  async function submit() {
    for (const each of form.querySelectorAll("[aria-invalid]")) showRefusal(each, null);
    try {
      await save();
      element.close();
    } catch (error) {
      const control = form.elements.namedItem(error.setting ?? (verb === "Add" && error.code !== "offline" ? "name" : ""));
      if (!control || !error.code) throw error;
      control.closest("details")?.setAttribute("open", "");
      showRefusal(control, error.message);
      control.focus();
    }
  }

  onSubmit(form, submit, actions);
}

/** Only what differs from `saved` is sent, so the rest of the file stays as it was written. */
function settingsForm(fields, saved, { settings = {}, models, workflow }) {
  const capability = () => parts.get("capability")?.control.value;
  const parts = new Map();
  for (const field of fields) {
    const value = settings[field.name] ?? saved[field.name] ?? "";
    const dropped = workflow?.setting === field.name ? workflow : null;
    parts.set(field.name, field.control === "workflow" ? workflowField(field, value, dropped, capability) : plainField(field, value, field.name === "model" && models));
  }
  const workflows = [...parts].filter(([, part]) => part.file);
  parts.get("capability")?.control.addEventListener("change", () => workflows.forEach(([, part]) => part.preview()));
  const isShown = ({ name, main }) => main || name in saved || workflow?.setting === name;
  const elements = (shown) => fields.filter((field) => isShown(field) === shown).map(({ name }) => parts.get(name).element);
  const isChanged = ({ name, control, default: usual }) => parts.get(name).control.value !== (saved[name] ?? (["choice", "flag"].includes(control) ? usual : ""));
  return {
    elements: [elements(true), elements(false).length && h("details", {}, h("summary.quiet", {}, "More settings"), h(".stack", {}, elements(false)))],
    takeWorkflow: (files) => (workflows.length ? workflows[0][1].take(files) : toast("Only a ComfyUI engine takes a workflow.", { failed: true })),
    changes: () => ({
      settings: Object.fromEntries(fields.filter(isChanged).map(({ name }) => [name, parts.get(name).control.value])),
      workflows: Object.fromEntries(workflows.map(([name, part]) => [name, part.file()]).filter(([, file]) => file)),
    }),
  };
}

function plainField({ name, label, hint, control: sort, default: usual, choices }, value, listed) {
  const typed = { name, value, placeholder: usual, autocomplete: "off", autocapitalize: "off", spellcheck: false };
  const choose = (values, chosen) => h("select", { name }, values.map((each) => h("option", { selected: each === chosen }, each)));
  let control = h("input", { ...typed, inputMode: sort === "number" ? "decimal" : "text" });
  if (["list", "table"].includes(sort)) control = h("textarea", { ...typed, rows: 3 });
  if (["choice", "flag"].includes(sort)) control = choose(sort === "flag" ? ["true", "false"] : choices, value || usual);
  if (listed?.length > 1) control = choose(listed, value);
  return { control, element: labelled(label, control, hint) };
}

const labelled = (label, control, hint) => h(".setting", {}, h("label.labelled", {}, h("span", {}, label), control), hint && h("p.quiet.small", {}, hint));

function freeName(wanted, engines) {
  let name = wanted;
  for (let number = 2; name in engines; number++) name = `${wanted}-${number}`;
  return name;
}
