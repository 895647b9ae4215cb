// The control that suits a field's JSON Schema, and how its text maps to the field's value.
import { h } from "./dom.js";

const plain = { write: (value) => String(value ?? ""), read: (text) => text };
const orNothing = { ...plain, read: (text) => text || null };

const number = {
  ...plain,
  read(text) {
    const value = text.trim() ? Number(text.replace(",", ".")) : null;
    if (value !== null && !Number.isFinite(value)) throw refusal(`“${text}” is not a number.`);
    return value;
  },
};

const pairs = {
  write: (value) => Object.entries(value ?? {}).map((pair) => pair.join(" = ")).join("\n"),
  read: (text) => Object.fromEntries(text.split("\n").filter((line) => line.trim()).map(pair)),
};

const commaList = {
  write: (value) => (value ?? []).join(", "),
  read: (text) => text.split(",").map((each) => each.trim()).filter(Boolean),
};

const json = {
  write: (value) => (value === null ? "" : JSON.stringify(value)),
  read(text) {
    try {
      return text.trim() ? JSON.parse(text) : null;
    } catch {
      throw refusal("This must be written as JSON.");
    }
  },
};

function pair(line) {
  const [, key, value] = line.match(/^(.+?)=(.*)$/) ?? [];
  if (!key) throw refusal(`Write “${line}” as: name = value`);
  return [key.trim(), value.trim()];
}

const refusal = (message) => Object.assign(new Error(message), { code: "invalid_input" });

/** Returns `{element, text, write, read}`. `text` is what the control holds, and can be set. */
export function input(schema, { multiline, choices = schema.enum, optional, nameOf = String, listed }) {
  if (listed) return control(h("input"), commaList);
  if (schema.type === "boolean") return checkbox();
  if (choices?.length) return select(choices, optional, nameOf, schema.type === "string" ? orNothing : number);
  if (["number", "integer"].includes(schema.type)) return control(h("input", { inputMode: "decimal" }), number);
  if (schema.type === "string") return control(h(multiline ? "textarea" : "input"), optional ? orNothing : plain);
  return control(h("textarea"), schema.additionalProperties?.type === "string" ? pairs : json);
}

function control(element, codec, prepare = () => {}) {
  return {
    ...codec,
    element,
    get text() {
      return element.value;
    },
    set text(text) {
      prepare(text);
      element.value = text;
    },
  };
}

function select(choices, optional, nameOf, codec) {
  const names = choices.map((value) => nameOf(value));
  const distinct = (value, name = nameOf(value)) => (names.indexOf(name) === names.lastIndexOf(name) ? name : String(value));
  const option = (value) => h("option", { value }, value === "" ? "Default" : distinct(value));
  const element = h("select", {}, [...(optional ? [""] : []), ...choices].map(option));
  const offer = (text) => [...element.options].some(({ value }) => value === text) || element.append(option(text));
  return control(element, codec, offer);
}

function checkbox() {
  const element = h("input", { type: "checkbox" });
  return {
    element,
    write: (value) => (value ? "on" : "off"),
    read: (text) => text === "on",
    get text() {
      return element.checked ? "on" : "off";
    },
    set text(text) {
      element.checked = text === "on";
    },
  };
}
