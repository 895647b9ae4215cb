// Draws a timeline's frames on a canvas, by the rules that the export follows. See docs/cut.md.
import { mediaUrl, path } from "/static/js/api.js";
import { h } from "/static/js/dom.js";
import { clamp, frameAt, indexAt } from "./cues.js";
import { loadPicture, Recent } from "./recent.js";

const MOST_TRIMMED = 0.04;
const SHOTS_AHEAD = 3;
const CLIP_DRIFT_SECONDS = 0.15;
export const WHOLE_FRAME = { x: 0, y: 0, size: 1 };

/** The shots that show on a frame, from the bottom up, each with its opacity over black. */
export function layersAt({ shots, ending, fps }, frame) {
  const index = indexAt(shots, frame / fps);
  const [before, shot, next] = [shots[index - 1], shots[index], shots[index + 1]];
  const frames = (seconds) => Math.round(seconds * fps);
  const sides = [[before, shot, shot.transition, frames(shot.start)], [shot, next, next ? next.transition : ending, frames(shot.start + shot.seconds)]];
  for (const [old, fresh, transition, cut] of sides) {
    if (!transition) continue;
    const [lead, tail, k] = [frames(transition.before), frames(transition.after), frame - cut];
    if (k < -lead || k >= tail) continue;
    if (transition.kind === "dissolve" && old && fresh) return [[old, 1], [fresh, (k + lead + 0.5) / (lead + tail)]];
    return [[shot, k < 0 ? 1 - (k + lead + 1) / lead : k / tail]];
  }
  return [[shot, 1]];
}

export function cropAt({ move, start, seconds }, frame, fps) {
  if (!move) return WHOLE_FRAME;
  const t = clamp((frame - Math.round(start * fps)) / Math.max(Math.round(seconds * fps) - 1, 1), 0, 1);
  const eased = (key) => move.start[key] + (move.end[key] - move.start[key]) * t * t * (3 - 2 * t);
  return { x: eased("x"), y: eased("y"), size: eased("size") };
}

/** Fill the canvas with a part of the picture, once that is fitted between bars. What is clear in it is white. */
export function drawFitted(pen, picture, crop = WHOLE_FRAME, bars = "#000") {
  const { width, height } = pen.canvas;
  const [wide, tall] = [picture.videoWidth ?? picture.width, picture.videoHeight ?? picture.height];
  const isAlike = Math.abs((width * tall) / (height * wide) - 1) <= MOST_TRIMMED;
  const scale = (isAlike ? Math.max : Math.min)(width / wide, height / tall);
  const place = [(width - wide * scale) / 2, (height - tall * scale) / 2, wide * scale, tall * scale];
  pen.save();
  pen.fillStyle = bars;
  pen.fillRect(0, 0, width, height);
  pen.scale(1 / crop.size, 1 / crop.size);
  pen.translate(-crop.x * width, -crop.y * height);
  pen.fillStyle = "#fff";
  pen.fillRect(place[0] + 1, place[1] + 1, place[2] - 2, place[3] - 2);
  pen.drawImage(picture, ...place);
  pen.restore();
}

export class Projector {
  #layer = h("canvas");
  #videos = new Map();
  #shown = [];
  #loads = 0;
  #size;
  #pictures = new Recent(14, loadPicture, () => this.#loads++);

  constructor(doc, canvas) {
    Object.assign(this, { doc, canvas });
  }

  /** Call it as often as the screen is drawn. The canvas is `aria-busy` while it lacks a picture. */
  show(timeline, time, isPlaying) {
    const { fps, width, height, shots } = timeline;
    this.#size = [width, height];
    const frame = Math.min(frameAt(timeline, time), frameAt(timeline, timeline.seconds) - 1);
    const layers = layersAt(timeline, frame);
    const near = shots.slice(indexAt(shots, time)).slice(0, isPlaying ? SHOTS_AHEAD + 1 : 1);
    for (const shot of near) this.#sources(shot);
    this.#followClips(layers.map(([shot]) => shot), near, frame, fps, isPlaying);

    const moves = layers.some(([shot, opacity]) => shot.move || shot.clip || opacity < 1);
    const state = [layers[0][0], moves && frame, this.#loads, width, height];
    this.canvas.dataset.frame = frame;
    if (state.every((part, index) => part === this.#shown[index])) return;
    const sources = layers.map(([shot]) => this.#sources(shot));
    const isBusy = sources.flat().includes(undefined);
    this.canvas.ariaBusy = isBusy;
    // The last picture stays while the next is on its way, which flickers less than black.
    if (isBusy) return void (this.#shown = []);
    this.#shown = state;
    for (const each of [this.canvas, this.#layer]) if (each.width !== width || each.height !== height) Object.assign(each, { width, height });
    const pen = this.canvas.getContext("2d", { alpha: false });
    layers.forEach(([shot, opacity], index) => {
      const isDirect = !index && opacity === 1;
      if (!index && !isDirect) pen.fillRect(0, 0, width, height);
      drawShot(isDirect ? pen : this.#layer.getContext("2d"), shot, cropAt(shot, frame, fps), ...sources[index]);
      pen.globalAlpha = opacity;
      if (!isDirect) pen.drawImage(this.#layer, 0, 0);
      pen.globalAlpha = 1;
    });
  }

  close() {
    this.#followClips([], []);
  }

  /** A shot's picture and titles. Each is undefined while it loads, and null if there is none. */
  #sources({ item, media, clip, titles }) {
    const version = new URLSearchParams({ v: JSON.stringify([titles, this.#size]) });
    const words = titles.length ? this.#pictures.get(`${this.doc.url}${path`/items/${item}/titles`}?${version}`) : null;
    const video = clip && this.#videos.get(item + clip);
    if (clip && !video?.error) return [video?.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA ? video : undefined, words];
    return [media && this.#pictures.get(mediaUrl(media, 1920)), words];
  }

  #followClips(shown, near, frame, fps, isPlaying) {
    const wanted = new Map([...shown, ...near].filter(({ clip }) => clip).map((shot) => [shot.item + shot.clip, shot]));
    for (const [key, video] of this.#videos) {
      if (wanted.has(key)) continue;
      video.removeAttribute("src");
      video.load();
      this.#videos.delete(key);
    }
    const loaded = () => this.#loads++;
    for (const [key, shot] of wanted) {
      if (!this.#videos.has(key)) this.#videos.set(key, h("video", { src: mediaUrl(shot.clip), muted: true, playsInline: true, preload: "auto", onseeked: loaded, onloadeddata: loaded, onerror: loaded }));
      const into = shown.includes(shot) ? frame / fps - shot.start : 0;
      followClip(this.#videos.get(key), shot.clip_from + into + 0.002, isPlaying && shown.includes(shot));
    }
  }
}

function followClip(video, second, isPlaying) {
  if (!video.duration) return;
  const wanted = clamp(second, 0, video.duration);
  const runs = isPlaying && wanted === second;
  if (!video.seeking && Math.abs(video.currentTime - wanted) > (runs ? CLIP_DRIFT_SECONDS : 0.001)) video.currentTime = wanted;
  if (!runs) video.pause();
  else if (video.paused && !video.ended) video.play().catch(() => {});
}

function drawShot(pen, shot, crop, picture, titles) {
  const { width, height } = pen.canvas;
  if (picture) drawFitted(pen, picture, crop);
  else {
    pen.save();
    pen.fillStyle = "#1b1c1f";
    pen.fillRect(0, 0, width, height);
    Object.assign(pen, { fillStyle: "#8b8a86", font: `600 ${height / 12}px Inter, system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    if (!titles) pen.fillText(shot.label, width / 2, height / 2);
    pen.restore();
  }
  if (titles) pen.drawImage(titles, 0, 0, width, height);
}
