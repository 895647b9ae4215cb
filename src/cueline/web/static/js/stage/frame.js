// The frame, in which people are dragged over the floor and the camera round them.
import { h } from "../dom.js";
import { button } from "../icons.js";
import { draggable, percent, personHandles } from "./handles.js";
import { svgUrl, titled } from "./staging.js";

const DOLLY_STEP = 0.15;
const TOOLS = { camera: ["Orbit", "Dragging the frame goes round its subject"], target: ["Slide", "Dragging the frame slides it. So does Shift"] };

export function frameView(staging) {
  let tool = "camera";
  const image = h("img", { alt: "", draggable: false });
  const frame = h(".stage-frame", { tabIndex: 0, role: "group", ariaLabel: "Frame. The arrow keys move the camera" }, image);
  draggable(frame, frame, staging, (by, { shiftKey }) => ({ drag: { moves: shiftKey ? "target" : tool, by } }));
  frame.addEventListener("pointerdown", () => staging.choose(null));

  const showPeople = personHandles(frame, (name) => {
    const handle = h("button.figure", { ariaLabel: `Move ${titled(name)} in the frame`, onfocus: () => staging.choose(name) }, h("span.tag", {}, titled(name)));
    return draggable(handle, frame, staging, (by) => ({ drag: { moves: "person", name, by } }));
  });

  const tools = Object.entries(TOOLS).map(([moves, [label, title]]) => {
    const onclick = ({ currentTarget }) => {
      tool = moves;
      for (const each of tools) each.ariaPressed = each === currentTarget;
    };
    return h("button", { title, onclick, ariaPressed: moves === tool }, label);
  });
  const dolly = (label, down) => button(label, () => void staging.set({ drag: { moves: "dolly", by: [0, down] } }), { look: "plain" });
  const caption = h("span.grow.quiet.clipped", { role: "status" });

  staging.watch(({ frame: svg, width, height, present, figures, size, angle, camera, notes }) => {
    if (image.svg !== svg) image.src = svgUrl((image.svg = svg));
    frame.style.setProperty("--shape", width / height);
    caption.textContent = `${notes.viewpoint ? "Placed by hand" : `${titled(size[0])}${size.slice(1)} · ${angle}`} · ${camera.lens} mm`;
    showPeople(present, (handle, { name }) => {
      const head = figures.find(({ character }) => character === name)?.head;
      // Hiding one that is being dragged would end the drag.
      handle.hidden = !head && !handle.matches(".dragged");
      handle.ariaPressed = name === staging.chosen;
      if (!head) return;
      const [left, top, wide, high] = head;
      // It reaches down the body, and whoever is nearer is on top.
      const box = { left: left - wide * 0.2, top, width: wide * 1.4, height: Math.min(high * 4.5, 1 - top) };
      for (const [side, share] of Object.entries(box)) handle.style[side] = percent(share);
      handle.style.zIndex = Math.round(high * 100);
    });
  });
  return [h(".stage-screen", {}, frame), h(".row.stage-tools", {}, caption, h(".segments", { role: "group", ariaLabel: "What a drag does" }, tools), dolly("Closer", -DOLLY_STEP), dolly("Further", DOLLY_STEP))];
}
