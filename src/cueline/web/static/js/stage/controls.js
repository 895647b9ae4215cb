// The controls for the camera, or for one of the people.
import { h, redraw } from "../dom.js";
import { options, portrait, section } from "./choices.js";
import { titled } from "./staging.js";

const LENSES = [12, 14, 16, 18, 21, 24, 28, 32, 35, 40, 50, 60, 70, 85, 100, 135, 200, 300];
const PARTS = { expression: ["Face", "close-up"], stance: ["Pose", "full"], gesture: ["Hands", "medium"] };

export function controlsView(staging, words) {
  const [tabs, controls] = [h(".stage-tabs", { role: "group", ariaLabel: "What to direct" }), h(".stack")];
  const lens = lensControl(staging);
  staging.watch(() => {
    const { present, notes, figures, size, angle, subjects, over } = staging.stored;
    const { chosen } = staging;
    const tab = (name, ...content) => h("button", { ariaPressed: name === chosen, onclick: () => staging.choose(name) }, content);
    redraw(tabs, [present.map(({ name, look }) => [name, look]), chosen], ([cast]) => [
      tab(null, "Camera"),
      cast.map(([name, look]) => tab(name, portrait(look), h("span.clipped", {}, titled(name)))),
    ]);
    const { people = [], viewpoint, ...set } = notes;
    const person = present.find(({ name }) => name === chosen);
    const names = present.map(({ name }) => name);
    if (person) redraw(controls, [person, people.find(({ name }) => name === chosen) ?? {}, figures.some(({ character }) => character === chosen)], (state) => personControls(staging, words, ...state));
    else redraw(controls, { size, angle, subjects, over, names, set: Object.keys(set).filter((each) => each !== "lens"), isPlaced: Boolean(viewpoint) }, (state) => cameraControls(staging, words, state));
    lens.hidden = Boolean(person);
  });
  return [tabs, controls, lens];
}

function cameraControls(staging, words, { subjects, over, names, set, isPlaced, ...now }) {
  const change = (camera) => staging.set({ camera });
  const reset = (field) => set.includes(field) && (() => change({ [field]: null }));
  const row = (title, field) => section(title, reset(field), options(words[field], (word) => !isPlaced && word === now[field], (word) => change({ [field]: word })));
  const toggle = (name) => {
    const wanted = names.filter((each) => subjects.includes(each) !== (each === name));
    change({ subjects: wanted.length ? wanted : null, over: "" });
  };
  const free = h("button.auto", { onclick: () => change({ viewpoint: null, lens: null }) }, "Let the rules place it");
  return [
    row("Size", "size"),
    row("Angle", "angle"),
    names.length > 1 && [
      section("Framed on", reset("subjects"), options(names, (name) => subjects.includes(name), toggle, { nameOf: titled })),
      section("Over the shoulder of", reset("over"), options(["", ...names], (name) => name === over, (name) => change({ over: name }), { nameOf: titled })),
    ],
    isPlaced && h("p.row.small.quiet", {}, h("span.grow", {}, "You placed this camera."), free),
  ];
}

/** It is never built again, since that would end a drag of its slider. */
function lensControl(staging) {
  const change = () => ({ camera: { lens: LENSES[slider.value] } });
  const slider = h("input", { type: "range", max: LENSES.length - 1, ariaLabel: "Lens", oninput: () => staging.preview(change()), onchange: () => staging.set(change()) });
  const [heading, length] = [h("div"), h("output")];
  staging.watch((shown) => {
    const { camera, notes } = shown;
    redraw(heading, "lens" in staging.stored.notes, (isSet) => section("Lens", isSet && (() => staging.set({ camera: { lens: null } }))));
    length.textContent = slider.ariaValueText = `${camera.lens} mm`;
    const distances = LENSES.map((each) => Math.abs(each - (notes.lens ?? camera.lens)));
    if (shown === staging.stored && !slider.matches(":active")) slider.value = distances.indexOf(Math.min(...distances));
  });
  return h(".lens", {}, heading, h(".row", {}, slider, length));
}

function personControls(staging, words, person, set, isSeen) {
  const change = (fields) => staging.set({ people: { [person.name]: fields } });
  const rows = Object.entries(PARTS).map(([field, [title, size]]) => {
    const picture = (word) => portrait(person.look, { size, [field]: word });
    const tiles = options(words[field], (word) => word === (set[field] ?? person[field]), (word) => change({ [field]: word }), { picture });
    return section(title, field in set && (() => change({ [field]: null })), tiles);
  });
  const hint = h("p.small.quiet", {}, "Drag them, or their knob on the plan to turn them. A place and sitting last into later shots.");
  function bringIn() {
    const { subjects, size } = staging.stored;
    staging.set({ camera: { subjects: [...new Set([...subjects, person.name])], over: "", ...(size === "insert" && { size: "medium" }) } });
  }
  const unseen = h("p.notice.row.small", {}, h("span.grow", {}, `${titled(person.name)} is out of frame.`), h("button.auto", { onclick: bringIn }, "Bring in"));
  return [!isSeen && unseen, rows, section("Place", ("at" in set || "turn" in set) && (() => change({ at: null, turn: null })), hint)];
}
