// A character's portrait, and the dialog in which their look is chosen beside it.
import { get, path } from "../api.js";
import { dialog } from "../dialogs.js";
import { h, redraw } from "../dom.js";
import { coalesced } from "../events.js";
import { pressed } from "../presses.js";
import { attempt } from "../toasts.js";
import { options, portrait, portraitUrl, section, stageWords } from "./choices.js";
import { titled } from "./staging.js";

const AGES = { Child: 8, Teenager: 15, Adult: 35, "Middle-aged": 55, Old: 75 };
// Each is drawn at this size, and without whatever would hide it.
const PARTS = {
  hair: ["Hair", "close-up", { hat: "" }],
  hair_colour: ["Hair colour", "close-up", { hat: "" }],
  beard: ["Beard", "close-up"],
  glasses: ["Glasses", "close-up"],
  hat: ["Hat", "close-up"],
  clothes: ["Clothes", "full"],
  build: ["Build", "full"],
};

/** Call `show(look)` now, and whenever the character changes. */
function watchLook(doc, id, element, show) {
  const read = coalesced(async () => show(await get(doc.url + path`/items/${id}/look`)), 0);
  return doc.watch(id, element, ({ version, deleted }) => deleted || element.version === version || ((element.version = version), read()));
}

export function lookButton(doc, id) {
  const image = h("img", { alt: "", loading: "lazy", draggable: false });
  const element = h("button.portrait", { onclick: pressed(() => openLook(doc, id)) }, image, h("span", {}, "Change look"));
  return watchLook(doc, id, element, (look) => (image.src = portraitUrl(look, { size: "medium close-up" })));
}

async function openLook(doc, id) {
  const words = await stageWords();
  const [face, body, controls] = [h("img", { alt: "Their face" }), h("img", { alt: "Their figure" }), h(".stack")];
  const own = () => doc.items.get(id).fields.look;
  let saving = Promise.resolve();
  // Each waits for the last, whose fields it must keep.
  const change = (fields) => (saving = saving.then(() => attempt(() => doc.edit({ op: "change", item: id, fields: { look: merged(own(), fields) } }))));
  const reset = h("button", { onclick: () => change(null) }, "Back to the description");
  const title = `${titled(doc.items.get(id).fields.name) || "Someone"}’s look`;
  const element = dialog(title, [h(".look-portraits", {}, face, body, reset), controls], { look: "wide.look" });
  watchLook(doc, id, element, (look) => {
    face.src = portraitUrl(look, { size: "medium close-up" });
    body.src = portraitUrl(look, { size: "full" });
    reset.disabled = !Object.keys(own()).length;
    redraw(controls, [look, own()], (state) => lookControls(words, change, ...state));
  });
}

function merged(own, fields) {
  const kept = Object.entries(fields ? { ...own, ...fields } : {}).filter(([, value]) => value !== null);
  return kept.length ? Object.fromEntries(kept) : null;
}

function lookControls(words, change, look, own) {
  const part = (title, field, content) => section(title, field in own && (() => change({ [field]: null })), content);
  const worded = (title, field, how) => part(title, field, options(words[field], (word) => word === look[field], (word) => change({ [field]: word }), how));
  const swatch = (colour, index) => {
    const element = h("button", { ariaLabel: `Colour ${index + 1}`, ariaPressed: colour === look.colour, onclick: () => change({ colour }) });
    element.style.background = colour;
    return element;
  };
  const anyColour = h("input", { type: "color", value: look.colour, ariaLabel: "Another colour", onchange: ({ target }) => change({ colour: target.value }) });
  const nearest = Object.keys(AGES).reduce((best, each) => (Math.abs(AGES[each] - look.age) < Math.abs(AGES[best] - look.age) ? each : best));
  const drawn = ([field, [title, size, bare]]) => worded(title, field, { picture: (word) => portrait({ ...look, ...bare, [field]: word }, { size }) });
  return [
    part("Colour", "colour", h(".swatches", {}, words.colour.map(swatch), anyColour)),
    !look.creature && [
      worded("Figure", "gender"),
      part("Age", "age", options(Object.keys(AGES), (word) => word === nearest, (word) => change({ age: AGES[word] }))),
      Object.entries(PARTS).map(drawn),
    ],
    worded("Creature", "creature"),
  ];
}
