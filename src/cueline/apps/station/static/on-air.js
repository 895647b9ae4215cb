// What airs now, a player, and why it is quiet.
import { fill, h, redraw, set } from "/static/js/dom.js";
import { clock, counted } from "/static/js/format.js";
import { button } from "/static/js/icons.js";
import { nameOf, withCode } from "./rows.js";

const RECONNECT_MILLISECONDS = 2000;

export function onAirPanel(station) {
  const [state, now, speaking] = [h(".row"), h(".now"), h("p.speaking.words", { dir: "auto" })];
  const quiet = h("p.notice", { role: "status", hidden: true });
  const [bar, elapsed] = [h("progress.grow", { ariaLabel: "Progress of the track" }), h("span.quiet.small.time")];
  const skip = button("Skip", () => station.ask("skip", { id: (status.speaking ?? status.playing).id }), { glyph: "forward" });
  const [{ element: player, tune }, link] = [livePlayer(), h("a.quiet.small.clipped")];
  const progress = h(".row", {}, bar, elapsed);
  let status;
  let shownAt;

  function tick() {
    const { playing, on_air: moving } = status ?? {};
    progress.hidden = !playing;
    if (!playing) return;
    const passed = Math.min(playing.seconds, (moving ? (performance.now() - shownAt) / 1000 : 0) - playing.starts_in);
    bar.value = passed / (playing.seconds || 1);
    elapsed.textContent = `${clock(passed)} / ${clock(playing.seconds)}`;
  }

  function show(latest) {
    [status, shownAt] = [latest, performance.now()];
    const { playing, stream } = status;
    redraw(state, [status.on_air, status.listeners, status.icecast], badges);
    redraw(now, headline(status), nowPlaying);
    fill(speaking, status.speaking?.words).hidden = !status.speaking;
    fill(quiet, status.quiet && withCode(status.quiet)).hidden = !status.quiet;
    skip.disabled = !(status.speaking ?? playing);
    player.hidden = !stream;
    if (stream) fill(link, (link.href = new URL(stream, location).href));
    else fill(link, status.host && `The stream is served by another process, on ${status.host}.`).removeAttribute("href");
    tick();
  }

  /** The server does not answer, so nothing on the panel can be vouched for. */
  function showUnknown() {
    redraw(state, "unknown", () => h("span.badge.failed", {}, "Out of touch"));
    status = undefined;
    skip.disabled = true;
  }

  setInterval(tick, 500);
  const element = h("section.panel.stack.on-air", { ariaLabel: "On air" }, state, now, speaking, progress, quiet, h(".row", {}, player, skip, link));
  return { show, showUnknown, stop: () => tune(false), element };
}

function badges([isOnAir, listeners, icecast]) {
  return [
    h(isOnAir ? "span.badge.live" : "span.badge", {}, isOnAir ? "On air" : "Off air"),
    h("span.quiet", {}, listeners === null ? "Listeners cannot be counted" : counted(listeners, "listener")),
    icecast && h("span.quiet.small", {}, icecast),
  ];
}

/** Between two tracks it is the break that is on, or else the track that is about to be. */
function headline({ playing, speaking, next }) {
  const coming = next.find((item) => item.cued && item.kind === "track");
  if (speaking && !playing) return [nameOf(speaking.type), coming && `Then ${coming.title}`];
  const track = playing ?? coming;
  return track && [track.title, track.artist, track.album];
}

function nowPlaying(names) {
  if (!names) return h("h2.quiet", {}, "Nothing is playing");
  const [title, ...rest] = names;
  return [h("h2", { dir: "auto" }, title), h("p.quiet", { dir: "auto" }, rest.filter(Boolean).join(" · "))];
}

/** Stopping drops the connection: a paused player would fall behind, and count as a listener. */
function livePlayer() {
  const [audio, control] = [h("audio"), h("span")];
  let isListening = false;

  function tune(listening) {
    isListening = listening;
    if (listening) {
      audio.src = `/stream.mp3?at=${Date.now()}`;
      audio.play().catch(() => {});
    } else {
      audio.removeAttribute("src");
      audio.load();
    }
    const [label, glyph] = listening ? ["Stop", "pause"] : ["Listen", "play"];
    redraw(control, listening, () => button(label, () => tune(!listening), { glyph, look: "primary" }));
  }

  const reconnect = () => setTimeout(() => isListening && tune(true), RECONNECT_MILLISECONDS);
  set(audio, { onended: reconnect, onerror: reconnect });
  tune(false);
  const volume = h("input", { type: "range", max: 1, step: 0.05, value: 1, ariaLabel: "Volume", oninput: () => (audio.volume = volume.value) });
  return { tune, element: h(".row", {}, control, volume, audio) };
}
