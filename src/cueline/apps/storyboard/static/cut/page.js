// The timeline page: the player over its tracks, beside the settings of what is chosen.
import { dialog } from "/static/js/dialogs.js";
import { h, redraw } from "/static/js/dom.js";
import { step } from "/static/js/history/undo.js";
import { button } from "/static/js/icons.js";
import { silence } from "/static/js/speaker.js";
import { toast } from "/static/js/toasts.js";
import { frameAt, keyOf, timecode } from "../play/cues.js";
import { LiveTimeline } from "../play/live-timeline.js";
import { LookAhead } from "../play/look-ahead.js";
import { monitor, onKeys, transportKeys } from "../play/monitor.js";
import { Playback } from "../play/playback.js";
import { inspector } from "./inspector.js";
import { Tracks } from "./tracks.js";

const KEYS = [
  ["Space", "Play or pause"],
  ["J  K  L", "Backwards, stop, forwards. Again for faster"],
  ["←  →", "A frame. With Shift, a second"],
  ["↑  ↓", "The cut before, the cut after"],
  ["I  O  X", "Mark in, mark out, clear. Play repeats what is marked"],
  [",  .", "Nudge the chosen sound or cut by a frame"],
  ["+  −  \\", "Zoom in, zoom out, fit. Ctrl and the wheel zoom too"],
  ["Alt", "While dragging a cut: the next shot gives or takes the time"],
  ["Shift", "While dragging: no snapping"],
];

/** `from` is the id of a scene or a shot. */
export async function openTimeline(doc, from) {
  const live = await LiveTimeline.open(doc);
  if (!live.timeline.shots.length) return toast("There are no shots to cut yet.");
  silence();
  const playback = new Playback(live, new LookAhead(doc));
  const { stage, caption, transport, run } = monitor(playback);
  const choose = (cue) => cue && tracks.choose(keyOf(cue), cue);
  const settings = inspector(playback, choose);
  const tracks = new Tracks(playback, settings.show);
  const [now, length] = [h("span.timecode", { role: "timer", ariaLabel: "Playhead" }), h("span.timecode.quiet")];

  function mark(end) {
    const { fps } = live.timeline;
    // The frame that is marked out is the last one played.
    const time = Math.min((frameAt(live.timeline, live.time) + (end === "to")) / fps, live.timeline.seconds);
    const range = { ...playback.range, [end]: time };
    playback.range = range.from >= range.to ? { [end]: time } : range;
  }

  function toCut(by) {
    playback.stepShots(by < 0 && live.time > playback.shot.start + 0.01 && !playback.rate ? 0 : by);
    choose(playback.shot);
  }

  const stepFrames = (by) => (event) => playback.stepFrames(by * (event.shiftKey ? Math.round(live.timeline.fps) : 1));
  const keys = {
    ...transportKeys(playback),
    ArrowLeft: stepFrames(-1),
    ArrowRight: stepFrames(1),
    ArrowUp: () => toCut(-1),
    ArrowDown: () => toCut(1),
    i: () => mark("from"),
    o: () => mark("to"),
    x: () => (playback.range = {}),
    ",": () => tracks.nudge(-1),
    ".": () => tracks.nudge(1),
    "+": () => tracks.zoom(1.6),
    "=": () => tracks.zoom(1.6),
    "-": () => tracks.zoom(1 / 1.6),
    "\\": () => tracks.fit(),
    "?": showKeys,
  };
  const tool = (label, glyph, action) => button(label, () => void action(), { glyph, look: "icon" });
  const bar = h(
    ".bar",
    {},
    h(".row", {}, now, length),
    h(".row.transport", {}, tool("Mark in", "markIn", keys.i), transport, tool("Mark out", "markOut", keys.o), tool("Clear the marks", "close", keys.x)),
    h(".row.zoom", {}, tool("Zoom out", "minus", keys["-"]), tool("Zoom in", "add", keys["+"]), tool("Fit the whole film", "fit", keys["\\"])),
  );
  const element = dialog("Timeline", [h(".monitor", {}, stage, caption), settings.element, bar, tracks.element], { look: "cut" });
  const heading = h("span.quiet.grow.clipped");
  const help = button("Keys", showKeys, { look: "plain" });
  element.querySelector("h2").after(heading, help, tool("Undo", "undo", () => step(doc, "undo")), tool("Redo", "redo", () => step(doc, "redo")));

  onKeys(element, keys);
  playback.seek(live.timeline.shots.find(({ item, scene }) => from === item || from === scene)?.start ?? 0);
  choose(playback.shot);
  const [clearing] = bar.querySelectorAll(".transport > :last-child");
  run(element, () => {
    tracks.draw();
    clearing.disabled = !Object.keys(playback.range).length;
    redraw(now, timecode(live.timeline, live.time), String);
    redraw(length, timecode(live.timeline, live.timeline.seconds), String);
    redraw(heading, playback.shot?.heading ?? "", String);
  });
}

function showKeys() {
  const row = ([keys, does]) => h("tr", {}, h("td.keys", {}, keys.split("  ").map((key) => h("kbd", {}, key))), h("td", {}, does));
  dialog("Keys", h("table", {}, KEYS.map(row)));
}
