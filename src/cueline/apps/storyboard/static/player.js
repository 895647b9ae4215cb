// Plays the board with the takes that it has, timed as its export would be.
import { get, mediaUrl } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { h, redraw } from "/static/js/dom.js";
import { clock } from "/static/js/format.js";
import { button, icon } from "/static/js/icons.js";
import { silence } from "/static/js/speaker.js";
import { toast } from "/static/js/toasts.js";
import { covers, Playback } from "./playback.js";

const TICK_MILLISECONDS = 30;
const CLIP_DRIFT_SECONDS = 0.3;

/** `from` is the id of a scene or a shot. */
export async function openPlayer(doc, from) {
  const timeline = await get(`${doc.url}/timeline`);
  const { shots } = timeline;
  if (!shots.length) return toast("There are no shots to play yet.");
  silence();
  const playback = new Playback(timeline);
  const indexNow = () => shots.findLastIndex(({ start }) => start <= playback.time);
  const step = (by) => playback.seek(shots[Math.max(0, Math.min(indexNow() + by, shots.length - 1))].start);
  const toggle = () => playback.seek(playback.time < timeline.seconds ? playback.time : 0, !playback.isPlaying);

  const [stage, caption, time] = [h(".stage"), h(".caption"), h("span.time")];
  const play = button("Pause", toggle, { glyph: "pause", look: "icon" });
  const oninput = () => playback.seek(scrubber.valueAsNumber);
  const scrubber = h("input.grow", { type: "range", max: timeline.seconds, step: "any", ariaLabel: "Position", oninput });
  const skip = (label, glyph, by) => button(label, () => step(by), { glyph, look: "icon" });
  const transport = h(".row", {}, skip("Previous shot", "back", -1), play, skip("Next shot", "forward", 1), scrubber, time);
  const element = dialog("Player", [stage, caption, transport], { look: "player" });

  function tick() {
    playback.tend();
    const [index, now, isPlaying] = [indexNow(), playback.time, playback.isPlaying];
    redraw(element.querySelector("h2"), shots[index].heading, String);
    redraw(stage, index, () => picture(shots[index], shots[index + 1]));
    followClip(stage.querySelector("video"), now - shots[index].start + shots[index].clip_from, isPlaying);
    redraw(caption, timeline.speeches.filter((cue) => covers(cue, now)), (cues) => cues.map(subtitle));
    redraw(play, isPlaying, () => icon(isPlaying ? "pause" : "play"));
    redraw(time, `Shot ${index + 1} of ${shots.length} · ${clock(now)} / ${clock(timeline.seconds)}`, String);
    play.ariaLabel = play.title = isPlaying ? "Pause" : "Play";
    scrubber.value = now;
  }

  stage.addEventListener("click", toggle);
  element.addEventListener("keydown", (event) => {
    const action = { " ": toggle, ArrowLeft: () => step(-1), ArrowRight: () => step(1) }[event.key];
    if (!action || (event.key === " " && event.target.matches("button"))) return;
    event.preventDefault();
    action();
  });
  const timer = setInterval(tick, TICK_MILLISECONDS);
  element.addEventListener("close", () => {
    clearInterval(timer);
    playback.seek(0, false);
  });
  playback.seek(shots.find(({ item, scene }) => from === item || from === scene)?.start ?? 0, true);
  tick();
}

function picture({ clip, media, description }, next) {
  if (next?.media) new Image().src = mediaUrl(next.media, 1920);
  if (clip) return h("video", { src: mediaUrl(clip), muted: true, playsInline: true, poster: media && mediaUrl(media, 1920), onloadedmetadata: layOnWhite });
  return media ? h("img", { src: mediaUrl(media, 1920), alt: description }) : h("p", {}, description);
}

function followClip(video, offset, isPlaying) {
  if (!video?.duration) return;
  const wanted = Math.min(offset, video.duration);
  if (!video.seeking && Math.abs(video.currentTime - wanted) > CLIP_DRIFT_SECONDS) video.currentTime = wanted;
  if (!isPlaying) video.pause();
  else if (video.paused && !video.ended) video.play().catch(() => {});
}

const subtitle = ({ speaker, text }) => h("p", {}, speaker ? [h("b", {}, speaker), " ", text] : h("i", {}, text));

/** A clip's transparency is white in the film, and the bars beside it are black. */
function layOnWhite({ target: video }) {
  video.style.setProperty("--shape", video.videoWidth / video.videoHeight);
}
