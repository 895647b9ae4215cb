// The tracks under the player: scrolling, zooming, scrubbing, choosing and dragging.
import { h } from "/static/js/dom.js";
import { attempt } from "/static/js/toasts.js";
import { clamp, endOf } from "../play/cues.js";
import { DRAGS, mixOf } from "./drags.js";
import { gripAt, HEIGHT, layOut, ROWS, RULER } from "./lanes.js";
import { Painter } from "./painter.js";

// Pixels to the second.
const SCALE = { first: 40, most: 600 };
const DRAG_PIXELS = 3;
const SNAP_PIXELS = 6;
const SETTLE_MILLISECONDS = 120;
const CURSORS = { cut: "col-resize", start: "w-resize", end: "e-resize", gain: "ns-resize", slide: "grab", pick: "pointer" };

export class Tracks {
  #canvas = h("canvas", { role: "img", ariaLabel: "Tracks" });
  #playhead = h(".playhead");
  #length = h(".length", {}, h(".window", {}, this.#canvas, this.#playhead));
  #scroller = h(".scroller", {}, this.#length);
  #painter = new Painter(this.#canvas, () => this.#changes++);
  #scale = SCALE.first;
  #rows;
  #key;
  #drag = null;
  #isHeld = false;
  #changes = 0;
  #painted;
  #moved = { at: 0 };
  #lastTime;
  #saving = Promise.resolve();

  /** `whenChosen(cue)` hears of each choice of a scene, a shot or a sound. */
  constructor(playback, whenChosen) {
    Object.assign(this, { playback, live: playback.live, whenChosen });
    const names = ROWS.map(({ name }) => h("span", {}, name));
    names.forEach((name, index) => Object.assign(name.style, { height: `${ROWS[index].height}px`, borderColor: ROWS[index].colour }));
    this.element = h(".tracks", {}, h(".names", { ariaHidden: true }, names), this.#scroller);
    this.element.style.cssText = `--ruler: ${RULER}px; --tracks: ${HEIGHT}px`;
    this.#rows = layOut(this.live.timeline);
    this.live.addEventListener("change", () => {
      this.#rows = layOut(this.live.timeline);
      this.#changes++;
    });
    this.#canvas.addEventListener("pointerdown", (event) => event.button || this.#press(event));
    this.#canvas.addEventListener("pointermove", (event) => this.#isHeld || (this.#canvas.style.cursor = CURSORS[this.#gripAt(event)?.grip] ?? ""));
    this.#canvas.addEventListener("touchstart", (event) => this.#isHeld && event.preventDefault(), { passive: false });
    this.#scroller.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get view() {
    return { from: this.#scroller.scrollLeft / this.#scale, scale: this.#scale, width: this.#scroller.clientWidth };
  }

  /** The box of what is chosen, as it lies now. */
  get chosen() {
    for (const { boxes } of this.#rows) for (const box of boxes) if (box.key === this.#key) return box;
    return undefined;
  }

  choose(key, cue) {
    this.#key = key;
    this.whenChosen(cue);
  }

  /** The moment at `x` stays where it is: by default the playhead's, or the middle if that is out of view. */
  zoom(factor, x) {
    const { from, scale, width } = this.view;
    const playhead = (this.live.time - from) * scale;
    x ??= playhead >= 0 && playhead <= width ? playhead : width / 2;
    this.#scale = clamp(scale * factor, Math.min((width * 0.96) / this.live.timeline.seconds, SCALE.first), SCALE.most);
    this.#resize();
    this.#scroller.scrollLeft = (from + x / scale) * this.#scale - x;
  }

  fit() {
    this.zoom((this.view.width * 0.96) / this.live.timeline.seconds / this.#scale);
    this.#scroller.scrollLeft = 0;
  }

  /** Slide the chosen sound, or move the chosen shot's end. */
  nudge(frames) {
    this.#save(() => {
      const box = this.chosen;
      const grip = box?.cue.slot ? "slide" : box?.cue.label && "cut";
      return grip && { cue: box.cue, ...DRAGS[grip](this.#held(box), frames / this.live.timeline.fps) };
    });
  }

  /** Call it as often as the screen is drawn. It paints only if something has changed. */
  draw() {
    const { timeline, time } = this.live;
    this.#resize();
    if (time !== this.#lastTime && !this.#isHeld) this.#keepInView(time);
    this.#lastTime = time;
    const [view, selected, { range }] = [this.view, this.#selected, this.playback];
    const place = String(Object.values(view));
    if (place !== this.#moved.place) this.#moved = { place, at: performance.now() };
    const isMoving = performance.now() - this.#moved.at < SETTLE_MILLISECONDS;
    const state = JSON.stringify([place, isMoving, this.#changes, selected, range, devicePixelRatio]);
    this.#playhead.style.translate = `${(time - view.from) * view.scale}px`;
    if (state === this.#painted) return;
    this.#painted = state;
    Object.assign(this.#canvas.dataset, { from: view.from, scale: view.scale });
    this.#painter.paint(this.#drag?.rows ?? this.#rows, view, { timeline, selected, drag: this.#drag, range, isMoving });
  }

  get #selected() {
    const cue = this.chosen?.cue;
    const fields = cue?.slot && this.live.doc.items.get(cue.item)?.fields;
    return cue && { key: this.#key, decibels: (fields && mixOf(fields, cue).gain) || 0 };
  }

  #resize() {
    const { width } = this.view;
    const length = this.live.timeline.seconds * this.#scale;
    this.#length.style.width = `${Math.round(length < width * 0.97 ? width : length + width / 2)}px`;
    this.#length.firstChild.style.width = `${width}px`;
  }

  #keepInView(time) {
    const { from, scale, width } = this.view;
    const x = (time - from) * scale;
    if (x < 0 || x > width - 8) this.#scroller.scrollLeft = time * scale - width * (x < 0 && this.playback.rate < 0 ? 0.9 : 0.1);
  }

  #wheel(event) {
    event.preventDefault();
    const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? 20 : 1));
    if (event.ctrlKey || event.metaKey || event.altKey) this.zoom(2 ** (-clamp(down, -60, 60) / 100), this.#point(event).x);
    else this.#scroller.scrollLeft += across + down;
  }

  #point({ clientX, clientY, pointerType }) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top, pointerType };
  }

  #gripAt(event) {
    return gripAt(this.#rows, this.view, this.#point(event), this.#selected);
  }

  #timeAt(event) {
    const { fps } = this.live.timeline;
    return Math.round((this.view.from + this.#point(event).x / this.#scale) * fps) / fps;
  }

  #press(event) {
    const { box, grip } = this.#gripAt(event) ?? {};
    const scrub = (each) => this.playback.seek(this.#timeAt(each));
    const pick = () => {
      if (box) this.choose(box.key, box.cue);
      if (!box || grip === "pick") scrub(event);
    };
    // A finger scrolls, unless it is on the ruler or on what it has chosen.
    const isChosen = box && box.key === this.#key && grip !== "pick";
    if (event.pointerType === "touch" && this.#point(event).y > RULER && !isChosen) return this.#follow(event, () => {}, (isDone) => isDone && pick(), false);
    pick();
    if (grip in DRAGS) this.#startDrag(event, box, grip);
    else this.#follow(event, scrub, () => {});
  }

  /** `end(isDone)` hears of the release, or of Escape. */
  #follow(event, move, end, holds = true) {
    const ended = new AbortController();
    const on = (type, listener) => addEventListener(type, listener, { signal: ended.signal, capture: true });
    const finish = (isDone) => {
      ended.abort();
      this.#isHeld = false;
      end(isDone);
    };
    this.#isHeld = holds;
    this.#canvas.setPointerCapture(event.pointerId);
    on("pointermove", (each) => each.pointerId === event.pointerId && move(each));
    on("pointerup", () => finish(true));
    on("pointercancel", () => finish(false));
    on("keydown", (each) => {
      if (each.key !== "Escape") return;
      each.preventDefault();
      finish(false);
    });
  }

  #held({ cue }, rolls = false) {
    const { shots, fps } = this.live.timeline;
    const takeSeconds = (cue.slot && this.#painter.waveforms.peek(cue.media)?.seconds) || 0;
    return { cue, fps, rolls, takeSeconds, next: shots[shots.findIndex(({ item }) => item === cue.item) + 1], decibels: this.#selected?.decibels ?? 0 };
  }

  #startDrag(press, box, grip) {
    const { cue } = box;
    const { fps, shots } = this.live.timeline;
    const [origin, edge] = [this.view.from + this.#point(press).x / this.#scale, ["cut", "end"].includes(grip) ? endOf(cue) : cue.start];
    const magnets = [this.live.time, ...(grip === "cut" ? [] : shots.map(({ start }) => start))];
    // Kept, since a timeline that shows the edit must not have the preview laid over it too.
    const rows = this.#rows;
    let drag = null;

    const move = (event) => {
      if (!drag && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < DRAG_PIXELS) return;
      const { x } = this.#point(event);
      const wanted = edge + this.view.from + x / this.#scale - origin;
      const snapped = (!event.shiftKey && magnets.find((time) => Math.abs(time - wanted) * this.#scale < SNAP_PIXELS)) || wanted;
      const rule = DRAGS[grip](this.#held(box, event.altKey), Math.round((snapped - edge) * fps) / fps, press.clientY - event.clientY);
      this.#drag = drag = { cue, rows, x, top: box.top, ...rule };
      this.#changes++;
    };
    this.#follow(press, move, (isDone) => this.#save(() => isDone && drag, drag));
  }

  /** One at a time, since each builds on the timeline that the last one left. The `preview` stays until then. */
  #save(decide, preview) {
    const { live } = this;
    const save = async () => {
      const drag = decide();
      if (!(Math.abs(drag?.by) > 1e-6)) return;
      if (drag.cue.slot) await live.doc.load([drag.cue.item]);
      await live.edit(...drag.edits(live.doc.items.get(drag.cue.item)?.fields));
    };
    const dropPreview = () => {
      if (this.#drag === preview) this.#drag = null;
      this.#changes++;
    };
    this.#saving = this.#saving.then(() => attempt(save)).then(dropPreview);
  }
}
