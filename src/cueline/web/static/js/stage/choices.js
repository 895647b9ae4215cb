// Rows of words or pictures to choose from, each with a way back to the rules.
import { get } from "../api.js";
import { h } from "../dom.js";
import { capitalised } from "../format.js";

let words;

/** The words that each field may hold. */
export const stageWords = async () => (words ??= await get("/api/stage/choices"));

export const portraitUrl = (look, pose = {}) => `/api/stage/portrait?${new URLSearchParams({ look: JSON.stringify(look), ...pose })}`;

export const portrait = (look, pose) => h("img", { src: portraitUrl(look, pose), alt: "", loading: "lazy", draggable: false });

/** A heading over `content`. `reset` is given while something is set by hand. */
export function section(title, reset, ...content) {
  // It keeps its place when it has nothing to do, so that the focus keeps its own.
  const back = h("button.auto", { onclick: reset || undefined, disabled: !reset, ariaLabel: `${title}: back to the rules` }, reset ? "Reset" : "Auto");
  return h("section.choice", { ariaLabel: title }, h("header", {}, h("h3", {}, title), back), content);
}

/** `picture(word)` makes them tiles. */
export function options(all, isChosen, choose, { picture, nameOf = capitalised } = {}) {
  const option = (word) => {
    const label = word ? nameOf(word) : "None";
    return h("button", { ariaPressed: isChosen(word), title: label, onclick: () => choose(word) }, picture?.(word), h("span", {}, label));
  };
  return h(picture ? ".tiles" : ".chips", {}, all.map(option));
}
