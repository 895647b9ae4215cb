// Plays a timeline's sound at the export's levels. See docs/cut.md.
import { get, mediaUrl, path } from "/static/js/api.js";
import { clamp, endOf, keyOf, SOUNDS } from "./cues.js";
import { loadBytes, Recent } from "./recent.js";

const SCHEDULED_SECONDS = 3;
const LOADED_SECONDS = 12;
const DRIFT_SECONDS = 0.03;
const LIMITER_RATIO = 20;

export async function loadWaveform(sha256) {
  const waveform = await get(path`/api/media/${sha256}/waveform`);
  return { ...waveform, peaks: Uint8Array.from(atob(waveform.peaks), (letter) => letter.charCodeAt(0)) };
}

/** Music's level at a moment: lower under speech, and on straight lines to either side. */
export function duckingAt(ducks, { duck_gain: low, duck_attack: attack, duck_release: release }, time) {
  const away = ducks.map(([start, end]) => clamp(Math.max((start - time) / attack, (time - end) / release), 0, 1));
  return low + (1 - low) * Math.min(1, ...away);
}

export class Mixer {
  #sounding = new Map();
  #takes = new Recent(40, (sha256) => this.#load(sha256));
  #output;

  constructor(context) {
    this.context = context;
  }

  /** Start loading what is heard soon. Says whether all that is heard at `time` has arrived. */
  prepare(timeline, time) {
    const loading = soundsBetween(timeline, time, time + LOADED_SECONDS).filter(({ media }) => this.#takes.get(media) === undefined);
    return loading.every(({ start }) => start > time + 0.05);
  }

  /** Whether this browser cannot decode something that is heard at `time`. */
  isDeafAt(timeline, time) {
    return soundsBetween(timeline, time, time).some(({ media }) => this.#takes.peek(media) === null);
  }

  /** Make what sounds agree with the timeline, which is at `time` at the context's moment `now`. */
  follow(timeline, time, now, seconds = SCHEDULED_SECONDS) {
    const due = new Map(soundsBetween(timeline, time, time + seconds).map((cue) => [keyOf(cue), cue]));
    for (const [key, { source, zero, settings }] of this.#sounding) {
      const cue = due.get(key);
      if (cue && settings === settingsOf(cue) && Math.abs(now + cue.start - time - zero) < DRIFT_SECONDS) continue;
      source.stop();
      this.#sounding.delete(key);
    }
    for (const [key, cue] of due) {
      const take = this.#takes.get(cue.media);
      if (take && !this.#sounding.has(key)) this.#sounding.set(key, this.#start(cue, take, timeline.mix, now + cue.start - time, now));
    }
  }

  stop() {
    for (const { source } of this.#sounding.values()) source.stop();
    this.#sounding.clear();
  }

  async #load(sha256) {
    const [bytes, { levelling }] = await Promise.all([loadBytes(mediaUrl(sha256)), loadWaveform(sha256)]);
    return { buffer: await this.context.decodeAudioData(await bytes.arrayBuffer()), levelling };
  }

  /** `zero` is the context's moment at which the cue starts, or started. */
  #start(cue, { buffer, levelling }, mix, zero, now) {
    const { context } = this;
    const late = Math.max(now - zero, 0);
    const source = new AudioBufferSourceNode(context, { buffer, loop: Boolean(cue.loop), loopStart: cue.skip, loopEnd: cue.skip + (cue.loop ?? 0) });

    function shaped(corners, level) {
      const node = new GainNode(context, { gain: level(late) });
      node.gain.setValueAtTime(level(late), zero + late);
      for (const corner of corners.filter((each) => each > late).sort((a, b) => a - b)) node.gain.linearRampToValueAtTime(level(corner), zero + corner);
      return node;
    }

    const fade = (into) => clamp(Math.min(cue.fade_in ? into / cue.fade_in : 1, cue.fade_out ? (cue.plays - into) / cue.fade_out : 1), 0, 1);
    const ducks = (cue.ducks ?? []).map((span) => span.map((time) => time - cue.start));
    this.#output ??= limiter(context, mix.ceiling);
    source
      .connect(shaped([cue.fade_in, cue.plays - cue.fade_out, cue.plays], (into) => cue.gain * levelling * fade(into)))
      .connect(shaped(duckCorners(ducks, mix), (into) => duckingAt(ducks, mix, into)))
      .connect(this.#output);
    source.start(zero + late, cue.skip + (cue.loop ? late % cue.loop : late));
    source.stop(zero + cue.plays);
    return { source, zero, settings: settingsOf(cue) };
  }
}

const soundsBetween = (timeline, from, to) =>
  SOUNDS.flatMap((track) => timeline[track].filter((cue) => cue.media && cue.start <= to && from < Math.min(endOf(cue), cue.start + cue.plays)));

const settingsOf = ({ media, skip, plays, gain, start, ducks = [] }) => String([media, skip, plays, gain, ducks.flat().map((time) => (time - start).toFixed(2))]);

/** Where the level turns. Between two speeches that are close, it turns down again before it is back. */
function duckCorners(ducks, { duck_attack: attack, duck_release: release }) {
  return ducks.flatMap(([start, end], index) => {
    const gap = (ducks[index + 1]?.[0] ?? end) - end;
    return [start - attack, start, end, end + release, end + (gap * release) / (attack + release)];
  });
}

function limiter(context, ceiling) {
  const threshold = 20 * Math.log10(ceiling);
  const compressor = new DynamicsCompressorNode(context, { threshold, knee: 0, ratio: LIMITER_RATIO, attack: 0.001, release: 0.08 });
  // The Web Audio specification has a compressor make up 0.6 of what it would take from full scale.
  const undone = new GainNode(context, { gain: 10 ** ((0.6 * threshold * (1 - 1 / LIMITER_RATIO)) / 20) });
  compressor.connect(undone).connect(context.destination);
  return compressor;
}
