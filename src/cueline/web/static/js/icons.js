// Line icons on a 24-unit grid.
import { h } from "./dom.js";
import { pressed } from "./presses.js";

const PATHS = {
  add: "M12 5v14M5 12h14",
  back: "M17 6v12l-8-6zM6 6v12",
  check: "M5 13l4 4L19 7",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  earlier: "M19 12H5M11 6l-6 6 6 6",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  eraser: "M9 20l-5-5L14 5l6 6-9 9zM9 10l6 6M9 20h11",
  film: "M4 5h16v14H4zM8 5v14M16 5v14M4 12h4M16 12h4",
  fit: "M3 6v12M21 6v12M7 12h10M9 9l-3 3 3 3M15 9l3 3-3 3",
  flag: "M6 21V4h12l-3 4 3 4H6",
  forward: "M7 6v12l8-6zM18 6v12",
  grip: "M9 6v.5M15 6v.5M9 12v.5M15 12v.5M9 18v.5M15 18v.5",
  history: "M4 12a8 8 0 1 0 3-6.2M6 2v5h5M12 9v4l3 2",
  later: "M5 12h14M13 6l6 6-6 6",
  markIn: "M15 5H9v14h6",
  markOut: "M9 5h6v14H9",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM6 11a6 6 0 0 0 12 0M12 17v4",
  minus: "M5 12h14",
  more: "M4.5 11.5h1v1h-1zM11.5 11.5h1v1h-1zM18.5 11.5h1v1h-1z",
  music: "M9 17V6l10-2v11M9 17a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0M19 15a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0",
  pause: "M8 5v14M16 5v14",
  people: "M12 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0M3 19a6 5 0 0 1 12 0M16 5a3 3 0 0 1 0 6M18 15a5 5 0 0 1 3 4",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 3-2 4 4M15 9h.5",
  pin: "M9 4h6l-1 6 3 4H7l3-4zM12 14v6",
  play: "M8 5v14l11-7z",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  render: "M13 3L5 14h6l-1 7 8-11h-6z",
  retry: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  search: "M17 11a6 6 0 1 1-12 0 6 6 0 0 1 12 0M15.5 15.5L20 20",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  speech: "M4 5h16v11H11l-4 4v-4H4z",
  split: "M9 5H4v14h5M15 5h5v14h-5M12 3v18",
  tracks: "M3 7h8M14 7h7M6 12h11M3 17h5M11 17h10",
  trash: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 0 1 0 10h-3",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  warning: "M12 4L3 20h18zM12 10v4M12 17v.5",
};
const SVG = "http://www.w3.org/2000/svg";

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "glyph");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

/** A button that runs its action once for a press, and reports its failure. With the look `icon`, the label is not shown. */
export function button(label, action, { glyph, look } = {}) {
  const element = h(look ? `button.${look}` : "button", { type: "button", onclick: pressed(action) }, glyph && icon(glyph));
  if (look === "icon") element.ariaLabel = element.title = label;
  else element.append(h("span", {}, label));
  return element;
}
