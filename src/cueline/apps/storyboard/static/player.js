// Plays the board as it would be exported, and renders what lies ahead as it goes.
import { dialog } from "/static/js/dialogs.js";
import { h, redraw } from "/static/js/dom.js";
import { clock } from "/static/js/format.js";
import { silence } from "/static/js/speaker.js";
import { toast } from "/static/js/toasts.js";
import { indexAt } from "./play/cues.js";
import { LiveTimeline } from "./play/live-timeline.js";
import { LookAhead } from "./play/look-ahead.js";
import { monitor, onKeys, transportKeys } from "./play/monitor.js";
import { Playback } from "./play/playback.js";

/** `from` is the id of a scene or a shot. */
export async function openPlayer(doc, from = doc.root.children.items[0]) {
  const start = doc.items.get(from);
  const [scene, shot] = start?.kind === "shot" ? [start.parent, from] : [from, start?.children.items[0]];
  const ahead = new LookAhead(doc);
  const [live] = await Promise.all([LiveTimeline.open(doc, scene), shot && ahead.startAt(shot)]);
  if (!live.timeline.shots.length) return toast("There are no shots to play yet.");
  silence();
  const playback = new Playback(live, ahead);
  const { stage, caption, transport, run } = monitor(playback);
  const time = h("span.time");
  const scrubber = h("input.grow", { type: "range", step: "any", ariaLabel: "Position", oninput: () => playback.seek(scrubber.valueAsNumber) });
  const element = dialog("Player", [stage, caption, h(".row", {}, transport, scrubber, time)], { look: "player" });

  onKeys(element, { ...transportKeys(playback), ArrowLeft: () => playback.stepShots(-1), ArrowRight: () => playback.stepShots(1) });
  playback.seek(live.timeline.shots.find(({ item, scene }) => from === item || from === scene)?.start ?? 0);
  playback.play();
  run(element, () => {
    const { shots, seconds } = live.timeline;
    const place = `Shot ${indexAt(shots, live.time) + 1} of ${shots.length} · ${clock(live.time)} / ${clock(seconds)}`;
    redraw(element.querySelector("h2"), playback.shot?.heading ?? "", String);
    redraw(time, live.isWhole ? place : `Shot ${playback.shot?.label}`, String);
    Object.assign(scrubber, { disabled: !live.isWhole, max: seconds, value: live.isWhole ? live.time : 0 });
  });
}
