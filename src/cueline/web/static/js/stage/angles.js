// The same moment from other angles.
import { h, redraw } from "../dom.js";

// Drawing them takes the server a while, so they wait for a pause in the directing.
const PAUSE_MILLISECONDS = 350;

const same = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

export function anglesView(staging) {
  const grid = h(".stage-angles");
  let timer;

  function drawNext() {
    const { angles, blocking } = staging.stored;
    // One at a time, so that a drag never waits behind all of them.
    for (const [index, image] of [...grid.querySelectorAll("img")].entries()) {
      const url = `${staging.url}/frame?${new URLSearchParams({ camera: JSON.stringify(angles[index].camera), blocking })}`;
      if (image.getAttribute("src") !== url) return void (image.src = url);
    }
  }

  function tile({ label, camera }) {
    const onload = () => timer || !grid.isConnected || drawNext();
    return h("button", { title: label, onclick: () => staging.set({ camera }) }, h("img", { alt: "", draggable: false, onload }), h("span.clipped", {}, label));
  }

  staging.watch(() => {
    const { angles, notes, width, height } = staging.stored;
    grid.style.setProperty("--shape", width / height);
    redraw(grid, [angles, staging.id], () => angles.map(tile));
    angles.forEach(({ camera }, index) => (grid.children[index].ariaPressed = Object.keys(camera).every((field) => same(camera[field], notes[field]))));
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = null;
      drawNext();
    }, PAUSE_MILLISECONDS);
  });
  return h("section.choice.stage-others", { ariaLabel: "Other angles" }, h("header", {}, h("h3", {}, "Other angles")), grid);
}
