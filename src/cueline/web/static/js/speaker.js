// One take is heard at a time.

const speaker = new Audio();
let showPlaying = () => {};

speaker.addEventListener("pause", () => speaker.paused && showPlaying(false));
document.addEventListener("play", ({ target }) => target.controls && silence(target), true);

export function silence(except) {
  for (const each of [speaker, ...document.querySelectorAll("audio[controls], video[controls]")]) if (each !== except) each.pause();
}

/** `show(isPlaying)` is called when the sound starts and when it stops. */
export function playSound(src, show) {
  silence();
  showPlaying(false);
  showPlaying = show;
  speaker.src = src;
  show(true);
  speaker.play().catch(() => speaker.paused && show(false));
}
