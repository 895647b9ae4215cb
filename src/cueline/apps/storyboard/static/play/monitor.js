// What the player and the timeline page share: the picture, its subtitles, the transport and its keys.
import { h, redraw } from "/static/js/dom.js";
import { button, icon } from "/static/js/icons.js";
import { covers } from "./cues.js";
import { Projector } from "./projector.js";

const TROUBLES = {
  waiting: "Getting the next line ready…",
  unvoiced: "This line has no voice yet",
  undecoded: "This browser cannot play one of these sounds",
};

/** Returns its parts, and `run(dialog, draw)`, which draws them and calls `draw` until that closes. */
export function monitor(playback) {
  const canvas = h("canvas", { role: "img" });
  const status = h("span.trouble", { role: "status" });
  const projector = new Projector(playback.live.doc, canvas);
  const stage = h(".stage", { onclick: () => playback.toggle() }, canvas, status);
  const caption = h(".caption");
  const play = button("Pause", () => playback.toggle(), { glyph: "pause", look: "icon" });
  const skip = (label, glyph, by) => button(label, () => playback.stepShots(by), { glyph, look: "icon" });

  function show() {
    playback.tick();
    const { timeline, time, rate, shot, trouble } = playback;
    canvas.hidden = !shot;
    if (shot) projector.show(timeline, time, playback.isRunning);
    if (canvas.ariaLabel !== shot?.description) canvas.ariaLabel = shot?.description ?? null;
    redraw(caption, timeline.speeches.filter((cue) => covers(cue, time)).map(({ speaker, text }) => ({ speaker, text })), (cues) => cues.map(subtitle));
    redraw(status, TROUBLES[trouble] ?? (rate && rate !== 1 ? `${rate < 0 ? "◀" : "▶"} ${Math.abs(rate)}×` : ""), String);
    redraw(play, Boolean(rate), () => {
      play.ariaLabel = play.title = rate ? "Pause" : "Play";
      return icon(rate ? "pause" : "play");
    });
  }

  function run(dialog, draw) {
    (function frame() {
      if (!dialog.open) return;
      requestAnimationFrame(frame);
      show();
      draw();
    })();
    playback.live.followIn(dialog);
    dialog.addEventListener("close", () => [playback, projector].forEach((each) => each.close()));
  }

  return { stage, caption, transport: [skip("Previous shot", "back", -1), play, skip("Next shot", "forward", 1)], run };
}

const subtitle = ({ speaker, text }) => h("p", {}, speaker ? [h("b", {}, speaker), " ", text] : h("i", {}, text));

export const transportKeys = (playback) => ({
  " ": () => playback.toggle(),
  j: () => playback.shuttle(-1),
  k: () => playback.play(0),
  l: () => playback.shuttle(1),
  Home: () => playback.seek(0),
  End: () => playback.seek(playback.timeline.seconds),
});

/** Keys act while the dialog is on top, unless they are being typed or belong to a control. */
export function onKeys(dialog, actions) {
  function press(event) {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || [...document.querySelectorAll("dialog[open]")].at(-1) !== dialog) return;
    if (target.closest(".menu") || target.matches("textarea, select, input:not([type=range], [type=checkbox], [type=radio])")) return;
    // A control that was clicked keeps the focus, and must not take the space bar from the film.
    if (target.matches("button, input") && target !== clicked && (key === " " || (target.matches("input") && key.length > 1))) return;
    const action = actions[key.length === 1 ? key.toLowerCase() : key];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || key.length > 1) action(event);
  }

  let clicked;
  dialog.addEventListener("pointerdown", ({ target }) => (clicked = target.closest("button, input")));
  // On the window, since the focus leaves the dialog when its control is redrawn.
  addEventListener("keydown", press);
  dialog.addEventListener("close", () => removeEventListener("keydown", press));
}
