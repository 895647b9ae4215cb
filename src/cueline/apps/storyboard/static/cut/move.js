// The dialog in which a camera move's first and last frames are dragged.
import { mediaUrl } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { button } from "/static/js/icons.js";
import { attempt } from "/static/js/toasts.js";
import { clamp } from "../play/cues.js";
import { readScenes } from "../play/live-timeline.js";
import { drawFitted, WHOLE_FRAME } from "../play/projector.js";
import { loadPicture } from "../play/recent.js";
import { change } from "./drags.js";

const SMALLEST = 0.1;
const CORNERS = [[0, 0], [1, 0], [0, 1], [1, 1]];
const KEY_STEPS = { ArrowLeft: [-1, 0, 0], ArrowRight: [1, 0, 0], ArrowUp: [0, -1, 0], ArrowDown: [0, 1, 0], "+": [-0.5, -0.5, 1], "=": [-0.5, -0.5, 1], "-": [0.5, 0.5, -1] };

function within({ x, y, size }) {
  const side = clamp(size, SMALLEST, 1);
  const tidy = (number) => Number(number.toFixed(4));
  return { x: tidy(clamp(x, 0, 1 - side)), y: tidy(clamp(y, 0, 1 - side)), size: tidy(side) };
}

/** The corner opposite to the one that is dragged stays where it is. */
function resized({ x, y, size }, [right, low], across, down) {
  const room = Math.min(right ? 1 - x : x + size, low ? 1 - y : y + size);
  const side = clamp(size + ((right ? across : -across) + (low ? down : -down)) / 2, SMALLEST, room);
  return within({ x: right ? x : x + size - side, y: low ? y : y + size - side, size: side });
}

/** `shot` has its `item` and its `scene`. */
export async function openMove(doc, { item: id, scene }) {
  const canvas = h("canvas");
  const move = {};
  let [active, isBusy] = ["end", false];
  const boxes = { start: frame("start", "Start"), end: frame("end", "End") };
  const tabs = { start: button("Start frame", () => show("start")), end: button("End frame", () => show("end")) };
  const screen = h(".move-screen", {}, canvas, Object.values(boxes));

  function show(end = active) {
    active = end;
    for (const [name, box] of Object.entries(boxes)) {
      const { x, y, size } = move[name];
      Object.assign(box.style, { left: `${x * 100}%`, top: `${y * 100}%`, width: `${size * 100}%`, height: `${size * 100}%` });
      box.classList.toggle("active", (tabs[name].ariaPressed = name === active));
    }
  }

  const read = coalesced(async () => {
    const { shots, width, height } = await readScenes(doc, [scene]);
    const shot = shots.find(({ item }) => item === id);
    if (isBusy || !shot) return;
    Object.assign(move, { start: shot.move?.start ?? WHOLE_FRAME, end: shot.move?.end ?? WHOLE_FRAME });
    show();
    if (!shot.media || canvas.dataset.media === shot.media) return;
    const picture = await loadPicture(mediaUrl((canvas.dataset.media = shot.media), 1920));
    drawFitted(Object.assign(canvas, { width, height }).getContext("2d"), picture);
  }, 50);

  const save = (fields) => attempt(() => doc.edit(change(id, fields))).then(() => ((isBusy = false), read()));

  function frame(name, label) {
    const corners = CORNERS.map((corner) => h("i", { corner }));
    const box = h(`.frame.${name}`, { tabIndex: 0, role: "group", ariaLabel: `${label} of the move` }, h("span", {}, label), corners);
    let press;
    box.addEventListener("focus", () => show(name));
    box.addEventListener("pointerdown", (event) => {
      [press, isBusy] = [{ event, crop: move[name], corner: event.target.corner }, true];
      box.setPointerCapture(event.pointerId);
    });
    box.addEventListener("pointermove", ({ clientX, clientY }) => {
      if (!press) return;
      const { event, crop, corner } = press;
      const [across, down] = [(clientX - event.clientX) / screen.clientWidth, (clientY - event.clientY) / screen.clientHeight];
      move[name] = corner ? resized(crop, corner, across, down) : within({ ...crop, x: crop.x + across, y: crop.y + down });
      show(name);
    });
    box.addEventListener("lostpointercapture", () => {
      if (move[name] === press.crop) isBusy = false;
      else save({ [`move_${name}`]: move[name] });
      press = null;
    });
    box.addEventListener("keydown", (event) => {
      if (!KEY_STEPS[event.key]) return;
      event.preventDefault();
      const [[across, down, wider], { x, y, size }] = [KEY_STEPS[event.key].map((step) => step * 0.02), move[name]];
      [move[name], isBusy] = [within({ x: x + across, y: y + down, size: size + wider }), true];
      show();
    });
    box.addEventListener("keyup", ({ key }) => KEY_STEPS[key] && save({ [`move_${name}`]: move[name] }));
    return box;
  }

  Object.assign(move, { start: WHOLE_FRAME, end: WHOLE_FRAME });
  const actions = h(
    ".row",
    {},
    Object.values(tabs),
    h("span.grow"),
    button("Swap", () => save({ move_start: move.end, move_end: move.start }), { look: "plain" }),
    button("Follow the camera note", () => save({ move_start: null, move_end: null }), { look: "plain" }),
  );
  const help = h("p.quiet.small", {}, "Drag a frame to move it, and a corner to size it. The camera goes from one to the other over the whole shot.");
  const element = dialog("Camera move", [screen, actions, help], { look: "wide" });
  show();
  await doc.load([id]);
  doc.watch(id, element, read);
}
