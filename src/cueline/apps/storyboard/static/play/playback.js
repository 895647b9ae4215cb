// The playhead: it moves through a live timeline, and waits a little for speech that is on its way.
import { clamp, covers, cueAt, endOf, frameAt, indexAt, keyOf, SLACK } from "./cues.js";
import { AHEAD_SECONDS } from "./look-ahead.js";
import { Mixer } from "./mixer.js";

const TICK_MILLISECONDS = 40;
const PATIENCE_MILLISECONDS = 6000;
const FASTEST = 8;

export class Playback {
  /** Seconds of film to the second: negative in reverse, and 0 while paused. */
  rate = 0;
  /** `{from, to}`, either of which may be unset. Play repeats it. */
  range = {};
  /** What keeps it from playing as the export would: "waiting", "unvoiced", "undecoded" or null. */
  trouble = null;
  #context = new AudioContext();
  #mixer = new Mixer(this.#context);
  #clocks = this.#readClocks();
  /** Infinity while nothing is awaited, and null after a seek, until the new place has been looked at. */
  #waitingSince = null;
  #timer = setInterval(() => this.tick(), TICK_MILLISECONDS);

  constructor(live, ahead) {
    Object.assign(this, { live, ahead });
    live.addEventListener("change", ({ detail: old }) => this.#keepPlace(old));
  }

  get timeline() {
    return this.live.timeline;
  }

  get time() {
    return this.live.time;
  }

  get shot() {
    return cueAt(this.timeline.shots, this.time);
  }

  get isRunning() {
    return this.rate === 1 && this.trouble !== "waiting";
  }

  seek(time) {
    this.#mixer.stop();
    this.live.time = clamp(time, 0, this.timeline.seconds);
    [this.#clocks, this.#waitingSince] = [this.#readClocks(), null];
    if (this.rate) this.live.refresh();
  }

  play(rate = 1) {
    const { from = 0, to = this.timeline.seconds } = this.range;
    this.rate = rate;
    const isOutside = rate > 0 && (this.time >= to - SLACK || this.time < from);
    this.seek(isOutside ? from : rate ? this.time : frameAt(this.timeline, this.time) / this.timeline.fps);
    if (rate !== 1 || !this.shot) return;
    this.#context.resume();
    if (this.#lacksSoon) this.ahead.from(this.shot, true);
  }

  toggle() {
    this.play(this.rate ? 0 : 1);
  }

  /** As J and L do: each press in one direction doubles the speed. */
  shuttle(direction) {
    this.play(this.rate * direction > 0 ? clamp(this.rate * 2, -FASTEST, FASTEST) : direction);
  }

  stepFrames(count) {
    this.play(0);
    this.seek((frameAt(this.timeline, this.time) + count) / this.timeline.fps);
  }

  stepShots(count) {
    const { shots } = this.timeline;
    if (shots.length) this.seek(shots[clamp(indexAt(shots, this.time) + count, 0, shots.length - 1)].start);
  }

  tick() {
    const [before, now] = [this.#clocks, (this.#clocks = this.#readClocks())];
    if (!this.rate || !this.shot) return void (this.trouble = null);
    // The sound card's clock keeps the picture with the sound.
    const elapsed = before.isHeard && now.isHeard ? now.sound - before.sound : now.wall - before.wall;
    if (this.trouble !== "waiting" && this.#waitingSince !== null) this.#advance(elapsed * this.rate);
    if (this.rate === 1 && this.#lacksSoon) this.ahead.from(this.shot);
    if (this.rate !== 1) this.#waitingSince = Infinity;
    this.trouble = this.rate === 1 ? this.#troubleNow() : null;
    if (this.isRunning && now.isHeard) this.#mixer.follow(this.timeline, this.time, now.sound);
    else this.#mixer.stop();
  }

  close() {
    clearInterval(this.#timer);
    this.#context.close();
  }

  #readClocks() {
    return { wall: performance.now() / 1000, sound: this.#context.currentTime, isHeard: this.#context.state === "running" };
  }

  get #lacksSoon() {
    const isLacking = (cue) => cue.pending && endOf(cue) > this.time && cue.start < this.time + AHEAD_SECONDS;
    return this.timeline.shots.some(isLacking) || this.timeline.speeches.some(isLacking);
  }

  #advance(seconds) {
    const { from = 0, to } = this.range;
    const end = this.live.isWhole ? this.timeline.seconds : Infinity;
    this.live.time = clamp(this.time + seconds, 0, this.timeline.seconds);
    if (seconds > 0 && this.time >= to) this.seek(from);
    else if (seconds > 0 ? this.time >= end : seconds < 0 && this.time <= 0) this.rate = 0;
  }

  #troubleNow() {
    const unvoiced = this.timeline.speeches.find((cue) => cue.pending && covers(cue, this.time));
    const isLoaded = this.#mixer.prepare(this.timeline, this.time);
    const isVoiced = this.timeline.speeches.some((cue) => !cue.pending && cue.media && covers(cue, this.time));
    if (isLoaded && !unvoiced) {
      // Patience that has run out comes back only once speech does.
      if (isVoiced || this.trouble === "waiting" || this.#waitingSince === null) this.#waitingSince = Infinity;
      return this.#mixer.isDeafAt(this.timeline, this.time) ? "undecoded" : null;
    }
    this.#waitingSince = Math.min(this.#waitingSince ?? Infinity, performance.now());
    const isPatient = performance.now() - this.#waitingSince < PATIENCE_MILLISECONDS;
    if (!isPatient || (isLoaded && !this.ahead.isComing)) return unvoiced ? "unvoiced" : null;
    if (unvoiced && this.time - unvoiced.start < 0.2) this.live.time = unvoiced.start;
    return "waiting";
  }

  /** Takes and edits move all that follows them, and the playhead stays with what it was on. */
  #keepPlace(old) {
    const { time } = this;
    const shot = cueAt(old.shots, time);
    const speech = this.rate && old.speeches.findLast(({ start }) => shot?.start <= start && start <= time + SLACK);
    const anchors = [[speech, "speeches"], [shot, "shots"]].map(([cue, track]) => cue && [cue, this.timeline[track].find((each) => keyOf(each) === keyOf(cue))]);
    const [was, is] = anchors.find((pair) => pair?.[1]) ?? [];
    const into = was && Math.min(time - was.start, was === shot ? is.seconds : Infinity);
    this.live.time = clamp(was ? is.start + into : time, 0, this.timeline.seconds);
  }
}
