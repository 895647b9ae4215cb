// The set from above, on which people and the camera are dragged, and people are turned.
import { h } from "../dom.js";
import { draggable, percent, personHandles } from "./handles.js";
import { svgUrl, titled } from "./staging.js";

// How far before someone their turning knob is, as a share of the plan's width.
const KNOB_REACH = 0.095;
const EDGE = 0.02;
// The aiming handle is only this far toward the target, where someone usually stands.
const AIM = 0.5;

const onFloor = ([x, , z]) => [x, z];

export function planView(staging) {
  const image = h("img", { alt: "", draggable: false });
  const plan = h(".stage-plan", { role: "group", ariaLabel: "Plan" }, image);
  const person = (name) => staging.stored.present.find((each) => each.name === name);
  const metres = (by) => by.map((share, axis) => share * staging.stored.area[axis + 2]);

  function place(handle, [x, z], [left, back, width, depth]) {
    const inside = (share) => percent(Math.min(Math.max(share, EDGE), 1 - EDGE));
    Object.assign(handle.style, { left: inside((x - left) / width), top: inside((z - back) / depth) });
  }

  function mover(selector, label, moves, name, tag) {
    const handle = h(`button.spot.${selector}`, { ariaLabel: label, title: label, onfocus: () => staging.choose(name ?? null) }, tag && h("span.tag", {}, tag));
    return draggable(handle, plan, staging, (by) => ({ drag: { on: "plan", moves, name, by: metres(by).map((each) => (moves === "target" ? each / AIM : each)) } }));
  }

  function reach({ turn }, area) {
    const radians = (turn * Math.PI) / 180;
    return [Math.sin(radians), Math.cos(radians)].map((each) => each * KNOB_REACH * area[2]);
  }

  const target = mover("target", "Aim the camera", "target");
  const camera = mover("camera", "Move the camera", "camera");
  const knob = draggable(h("button.spot.knob"), plan, staging, (by, { pointerId }) => {
    const turned = person(staging.chosen);
    const [x, z] = reach(turned, staging.stored.area).map((each, axis) => each + metres(by)[axis]);
    // Keys turn them steadily, whichever way they face.
    const turn = pointerId === undefined ? (turned.turn + (by[0] - by[1]) * 750) % 360 : (Math.atan2(x, z) * 180) / Math.PI;
    return { people: { [turned.name]: { turn: Math.round(turn) } } };
  });
  const people = h("div");
  const showPeople = personHandles(people, (name) => mover("person", `Move ${titled(name)} on the plan`, "person", name, titled(name)));
  plan.append(target, camera, people, knob);

  staging.watch(({ plan: svg, area, present, camera: { at, target: aim } }) => {
    if (image.svg !== svg) image.src = svgUrl((image.svg = svg));
    place(camera, onFloor(at), area);
    place(target, onFloor(at.map((each, axis) => each + (aim[axis] - each) * AIM)), area);
    showPeople(present, (handle, each) => {
      place(handle, each.at, area);
      handle.ariaPressed = each.name === staging.chosen;
    });
    const chosen = present.find(({ name }) => name === staging.chosen);
    knob.hidden = !chosen;
    if (!chosen) return;
    knob.ariaLabel = knob.title = `Turn ${titled(chosen.name)}`;
    place(knob, reach(chosen, area).map((each, axis) => each + chosen.at[axis]), area);
  });
  return plan;
}
