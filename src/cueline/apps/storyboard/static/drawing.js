// Draws on a shot's frame, or on a blank. The result is a new take, so the picture under it is kept.
import { mediaUrl, post } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { h } from "/static/js/dom.js";
import { button } from "/static/js/icons.js";
import { toast } from "/static/js/toasts.js";
import { drawStroke } from "./ink.js";
import { onKeys } from "./play/monitor.js";
import { drawFitted } from "./play/projector.js";
import { loadPicture } from "./play/recent.js";

const LONG_SIDE = 1920;
const TOOLS = { pen: ["Pen", "edit", "p"], arrow: ["Arrow", "later", "a"], eraser: ["Eraser", "eraser", "e"] };
const COLOURS = { Black: "#1d1d1f", Red: "#d92b2b", Blue: "#1f62c4", Grey: "#9a9a9a", White: "#ffffff" };
// The bit that a pen's eraser end sets in `buttons`.
const ERASER_END = 32;
/** Strokes that were left without being saved, by shot. */
const drafts = new Map();

export async function openDrawing(doc, id) {
  await doc.load([id]);
  const { take } = doc.items.get(id).slots.frame;
  const picture = take && (await loadPicture(mediaUrl(take.sha256, LONG_SIDE)));
  const [across, down = 1] = doc.root.fields.aspect.split(/[:x/]/);
  const size = { width: Math.round(LONG_SIDE * Math.min(across / down, 1)), height: Math.round(LONG_SIDE * Math.min(down / across, 1)) };
  const [paper, ink, dry] = [h("canvas", size), h("canvas.ink", { ...size, role: "img", ariaLabel: "The drawing" }), h("canvas", size)];
  const [strokes, undone] = [drafts.get(id) ?? [], []];
  const chosen = { tool: "pen", colour: COLOURS.Black };
  let wet = null;

  const over = h("input", { type: "checkbox", checked: Boolean(picture), disabled: !picture, onchange: showPaper });
  const width = h("input", { type: "range", min: 2, max: 48, value: 8, ariaLabel: "Width" });
  const tools = Object.entries(TOOLS).map(([tool, [label, glyph]]) => Object.assign(button(label, () => choose({ tool }), { glyph, look: "icon" }), { value: tool }));
  const colours = Object.entries(COLOURS).map(([name, colour]) => {
    const swatch = h("button.swatch", { type: "button", ariaLabel: name, title: name, value: colour, onclick: () => choose({ colour, tool: chosen.tool === "eraser" ? "pen" : chosen.tool }) });
    swatch.style.setProperty("--colour", colour);
    return swatch;
  });
  const [undo, redo] = [["Undo the stroke", "undo", strokes, undone], ["Redo the stroke", "redo", undone, strokes]].map(([label, glyph, from, to]) => button(label, () => pass(from, to), { glyph, look: "icon" }));
  const keep = button("Save as a take", save, { look: "primary" });
  const bar = h(".row", {}, h(".row.group", {}, tools), h(".row.group", {}, colours), width, h(".row.group", {}, undo, redo), h("label.row.grow", {}, over, "Over the picture"), keep);
  const element = dialog("Draw", [h(".easel", {}, paper, ink), bar], { look: "drawing" });

  function choose(changes) {
    Object.assign(chosen, changes);
    for (const each of [...tools, ...colours]) each.ariaPressed = Object.values(chosen).includes(each.value);
  }

  function showPaper() {
    const pen = paper.getContext("2d");
    Object.assign(pen, { fillStyle: "#fff" }).fillRect(0, 0, size.width, size.height);
    if (over.checked) drawFitted(pen, picture);
  }

  /** Finished strokes lie on `dry`, so that each move of the pen draws only one stroke. */
  function showInk() {
    const pen = ink.getContext("2d");
    pen.clearRect(0, 0, size.width, size.height);
    pen.drawImage(dry, 0, 0);
    if (wet) drawStroke(pen, wet);
    [undo.disabled, redo.disabled, keep.disabled] = [!strokes.length, !undone.length, !strokes.length];
  }

  function pass(from, to) {
    if (from.length) to.push(from.pop());
    dry.getContext("2d").clearRect(0, 0, size.width, size.height);
    for (const stroke of strokes) drawStroke(dry.getContext("2d"), stroke);
    showInk();
  }

  function pointOf({ clientX, clientY, pressure, pointerType }) {
    const box = ink.getBoundingClientRect();
    const scale = size.width / box.width;
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale, pressure: pointerType === "pen" ? pressure : 0.5 };
  }

  ink.addEventListener("pointerdown", (event) => {
    // A pen outranks the hand that rests beside it.
    if ((wet && event.pointerType !== "pen") || (event.button && !(event.buttons & ERASER_END))) return;
    ink.setPointerCapture(event.pointerId);
    wet = { ...chosen, ...(event.buttons & ERASER_END && { tool: "eraser" }), width: width.valueAsNumber, pointer: event.pointerId, points: [pointOf(event)] };
    showInk();
  });
  ink.addEventListener("pointermove", (event) => {
    if (event.pointerId !== wet?.pointer) return;
    const between = event.getCoalescedEvents?.() ?? [];
    wet.points.push(...(between.length ? between : [event]).map(pointOf));
    showInk();
  });
  ink.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (pointerId !== wet?.pointer) return;
    drawStroke(dry.getContext("2d"), wet);
    strokes.push(wet);
    [wet, undone.length] = [null, 0];
    showInk();
  });

  async function save() {
    const pen = h("canvas", size).getContext("2d", { alpha: false });
    for (const layer of [paper, dry]) pen.drawImage(layer, 0, 0);
    await post(`${doc.slotUrl(id, "frame")}/takes`, await new Promise((resolve) => pen.canvas.toBlob(resolve, "image/png")));
    strokes.length = 0;
    element.close();
    await doc.load([id]);
  }

  function takeBack(event) {
    const letter = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (letter !== "z" && letter !== "y") return;
    // Here the keys take back strokes, and not the board's edits.
    event.stopPropagation();
    event.preventDefault();
    pass(...(letter === "y" || event.shiftKey ? [undone, strokes] : [strokes, undone]));
  }

  addEventListener("keydown", takeBack, true);
  onKeys(element, Object.fromEntries(Object.entries(TOOLS).map(([tool, [, , key]]) => [key, () => choose({ tool })])));
  element.addEventListener("close", () => {
    removeEventListener("keydown", takeBack, true);
    if (!strokes.length) return void drafts.delete(id);
    drafts.set(id, strokes);
    toast("Your drawing is not saved yet.", { stays: true, action: { label: "Go on drawing", run: () => openDrawing(doc, id) } });
  });
  choose({});
  showPaper();
  pass([], []);
}
