// The clock of a timeline, and its sound.
import { mediaUrl } from "/static/js/api.js";

const PRELOAD_SECONDS = 6;
const MUSIC_VOLUME = { alone: 0.5, underSpeech: 0.15 };

export const covers = (cue, time) => cue.start <= time && time < cue.start + cue.seconds;

export class Playback {
  #timeline;
  #cues;
  #sounds = new Map();
  #position = 0;
  /** When `#position` was true, or null while paused. */
  #since = null;

  constructor(timeline) {
    this.#timeline = timeline;
    const music = timeline.music.map((cue) => ({ ...cue, loops: true }));
    this.#cues = [...timeline.speeches, ...timeline.effects, ...music].filter(({ media }) => media);
  }

  get isPlaying() {
    return this.#since !== null;
  }

  get time() {
    const elapsed = this.isPlaying ? (performance.now() - this.#since) / 1000 : 0;
    return Math.min(this.#position + elapsed, this.#timeline.seconds);
  }

  seek(time, isPlaying = this.isPlaying) {
    this.#position = time;
    this.#since = isPlaying ? performance.now() : null;
    for (const sound of this.#sounds.values()) {
      sound.pause();
      sound.started = false;
    }
  }

  /** Start and stop whatever is due. Call this many times a second. */
  tend() {
    const { time } = this;
    if (time >= this.#timeline.seconds) this.seek(time, false);
    const near = new Set(this.#cues.filter((cue) => cue.start < time + PRELOAD_SECONDS && time < cue.start + cue.seconds));
    for (const [cue, sound] of this.#sounds) {
      if (near.has(cue)) continue;
      sound.pause();
      this.#sounds.delete(cue);
    }
    const isSpoken = [...near].some((cue) => cue.text && covers(cue, time));
    for (const cue of near) {
      if (!this.#sounds.has(cue)) this.#sounds.set(cue, Object.assign(new Audio(mediaUrl(cue.media)), { loop: cue.loops }));
      const sound = this.#sounds.get(cue);
      if (cue.loops) sound.volume = isSpoken ? MUSIC_VOLUME.underSpeech : MUSIC_VOLUME.alone;
      if (this.isPlaying && !sound.started && covers(cue, time)) start(sound, time - cue.start);
    }
  }
}

function start(sound, offset) {
  // Being a tick late is better than losing the first consonant.
  sound.currentTime = offset < 0.15 ? 0 : offset % (sound.loop ? sound.duration || Infinity : Infinity);
  sound.started = true;
  sound.play().catch(() => {});
}
