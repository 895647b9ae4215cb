// Paints the part of the tracks that is in view. Pictures and waveforms are fetched only for that part.
import { mediaUrl } from "/static/js/api.js";
import { clock } from "/static/js/format.js";
import { endOf } from "../play/cues.js";
import { loadWaveform } from "../play/mixer.js";
import { loadPicture, Recent } from "../play/recent.js";
import { HEIGHT, knobOf, RULER } from "./lanes.js";

const INK = { ground: "#141517", stripe: "#191a1d", line: "#2b2d32", text: "#f1f0ed", quiet: "#a09f9b", accent: "#ff8a55", warn: "#edb948" };
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600];
// In pixels. What is narrower shows no picture, waveform or words.
const DETAILED = 26;
// Levelled sound seldom passes half of full scale.
const MAGNIFIED = 1.8;

export class Painter {
  constructor(canvas, whenLoaded) {
    this.pen = canvas.getContext("2d", { alpha: false });
    this.thumbnails = new Recent(200, (sha256) => loadPicture(mediaUrl(sha256, 320)), whenLoaded);
    this.waveforms = new Recent(600, loadWaveform, whenLoaded);
  }

  /** While the view `isMoving`, nothing is fetched, so that a fling over a feature asks for little. */
  paint(rows, view, { timeline, selected, drag, range, isMoving }) {
    const { pen } = this;
    const x = (time) => (time - view.from) * view.scale;
    const noticed = new Set(timeline.notices.map(({ item }) => item));
    const [width, height] = [view.width, HEIGHT].map((side) => Math.round(side * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { font: "500 11px Inter, system-ui, sans-serif", textBaseline: "middle" });
    this.view = view;
    this.fetch = (recent, key) => (isMoving ? recent.peek(key) : recent.get(key));
    this.#fill(INK.ground, 0, 0, view.width, HEIGHT);
    rows.forEach((row, index) => index % 2 && this.#fill(INK.stripe, 0, row.top, view.width, row.height));
    this.#ruler(timeline.fps);

    let chosen;
    for (const box of rows.flatMap(({ boxes }) => boxes)) {
      const cue = drag ? drag.preview(box.cue) : box.cue;
      const [left, right] = [x(cue.start), x(endOf(cue))];
      if (right < 0 || left > view.width) continue;
      const placed = { ...box, cue, left, right };
      this.#box(placed, noticed.has(cue.item));
      if (box.key === selected?.key) chosen = placed;
    }
    for (const { cue, top, height } of rows[1].boxes) if (cue.transition && !drag) this.#transition(cue.transition, x(cue.start), top, height);
    const last = rows[1].boxes.at(-1);
    if (timeline.ending && !drag) this.#transition(timeline.ending, x(timeline.seconds), last.top, last.height);
    if ((range.from ?? range.to) !== undefined) this.#range(x(range.from ?? 0), x(range.to ?? timeline.seconds));
    if (chosen) this.#selection(chosen, drag?.decibels ?? selected.decibels);
    if (drag) this.#tag(drag.label, drag.x, drag.top);
  }

  #fill(colour, ...place) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(...place);
  }

  #text(colour, text, x, y) {
    this.pen.fillStyle = colour;
    this.pen.fillText(text.slice(0, 200), x, y);
  }

  #ruler(fps) {
    const { from, scale, width } = this.view;
    const step = STEPS.find((each) => each * scale >= 64) ?? STEPS.at(-1);
    const ticks = step === 1 && scale / fps > 6 ? Math.round(fps) : 5;
    for (let time = Math.floor(from / step) * step; (time - from) * scale < width; time += step) {
      const x = Math.round((time - from) * scale);
      this.#fill(INK.line, x, 4, 1, HEIGHT);
      for (let tick = 1; tick < ticks; tick++) this.#fill("#45484f", Math.round(x + (tick * step * scale) / ticks), RULER - 5, 1, 4);
      this.#text(INK.quiet, clock(time), x + 5, 10);
    }
  }

  #box(box, isNoticed) {
    const { pen } = this;
    const { cue, row, top, height, left, right } = box;
    const [from, to] = [Math.max(left, -8), Math.min(right - 1, this.view.width + 8)];
    const colour = row.colour + (cue.slot && (cue.pending || !cue.media) ? "66" : "");
    if (right - left < DETAILED) return this.#fill(colour, left, top, Math.max(right - left - (right - left > 3), 0.6), height);
    pen.save();
    pen.beginPath();
    pen.roundRect(from, top, to - from, height, 4);
    pen.clip();
    this.#fill(colour, from, top, to - from, height);
    if (cue.slot) this.#sound(box, Math.max(from, 0), to);
    else if (cue.label) this.#shot(box, Math.max(from, 0), to);
    else this.#text(INK.text, cue.heading, Math.max(from, 0) + 6, top + height / 2 + 1);
    if (isNoticed) this.#fill(INK.warn, from, top, to - from, 3);
    pen.restore();
  }

  #shot({ cue, top, height }, from, to) {
    const picture = cue.media && this.fetch(this.thumbnails, cue.media);
    const [tall, marks] = [height - 16, [cue.move && "Move", cue.clip && "Clip", cue.titles.length && "Title"].filter(Boolean)];
    const wide = picture ? (tall * picture.width) / picture.height : 0;
    if (picture) this.pen.drawImage(picture, from, top + 16, wide, tall);
    this.#text(INK.text, [cue.label, ...marks].join(" · "), from + 5, top + 9);
    if (to - from - wide > 40) this.#text("#c3d0df", cue.description, from + wide + 6, top + 16 + tall / 2);
  }

  #sound({ cue, top, height, left }, from, to) {
    const waveform = cue.media && this.fetch(this.waveforms, cue.media);
    const words = height > 26 ? 13 : 0;
    if (waveform) {
      const { peaks, rate, levelling } = waveform;
      const [middle, reach] = [top + words + (height - words) / 2, (height - words) / 2 - 1];
      const span = Math.max(rate / this.view.scale, 1);
      this.pen.beginPath();
      for (let x = Math.floor(from); x < to; x++) {
        const into = Math.max((x - left) / this.view.scale, 0);
        const first = Math.floor((cue.skip + (cue.loop ? into % cue.loop : into)) * rate);
        let peak = 0;
        for (let index = first; index < first + span && index < peaks.length; index++) peak = Math.max(peak, peaks[index]);
        const half = Math.max(Math.min((peak / 255) * levelling * cue.gain * MAGNIFIED, 1) * reach, 0.5);
        this.pen.rect(x, middle - half, 1, 2 * half);
      }
      this.pen.fillStyle = words ? "#ffffff8c" : "#ffffff45";
      this.pen.fill();
    }
    const name = cue.text ?? (cue.name || { music: "Music", clip: "Clip" }[cue.slot] || "Sound");
    this.#text(cue.pending ? INK.quiet : INK.text, cue.speaker ? `${cue.speaker}: ${name}` : name, from + 5, top + Math.min(9, height / 2));
  }

  #transition({ kind, before, after }, cut, top, height) {
    const { pen } = this;
    const [left, right, bottom] = [cut - before * this.view.scale, cut + after * this.view.scale, top + height];
    if (right < 0 || left > this.view.width || right - left < 4) return;
    this.#fill("#0000008c", left, top + 16, right - left, height - 16);
    pen.beginPath();
    const lines = kind === "dissolve" ? [[left, right], [right, left]] : [[left, cut], [right, cut]];
    for (const [high, low] of lines) {
      pen.moveTo(high, top + 16);
      pen.lineTo(low, bottom);
    }
    Object.assign(pen, { strokeStyle: INK.text, lineWidth: 1 }).stroke();
  }

  #range(left, right) {
    this.#fill("#ff8a5566", left, 0, right - left, RULER);
    this.#fill("#00000080", 0, RULER, Math.max(left, 0), HEIGHT);
    this.#fill("#00000080", right, RULER, Math.max(this.view.width - right, 0), HEIGHT);
  }

  #selection(box, decibels) {
    const { pen } = this;
    const { cue, top, height } = box;
    const [left, right] = [Math.max(box.left, -8), Math.min(box.right, this.view.width + 8)];
    pen.beginPath();
    pen.roundRect(left + 1, top + 1, Math.max(right - left - 3, 1), height - 2, 3);
    Object.assign(pen, { strokeStyle: INK.accent, lineWidth: 2 }).stroke();
    if (!(cue.slot && cue.media) || right - left < DETAILED) return;
    const { x, y } = knobOf(box, decibels, this.view);
    this.#fill(INK.accent, left, y - 0.5, right - left - 2, 1);
    pen.beginPath();
    pen.arc(x, y, 4.5, 0, 2 * Math.PI);
    pen.fill();
  }

  #tag(text, x, top) {
    const width = this.pen.measureText(text).width + 14;
    const left = Math.max(0, Math.min(x - width / 2, this.view.width - width));
    this.#fill(INK.accent, left, top - 21, width, 19);
    this.#text("#1d0c03", text, left + 7, top - 11);
  }
}
