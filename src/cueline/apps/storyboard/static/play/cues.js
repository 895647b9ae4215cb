// Questions about the server's timeline. See docs/cut.md.

export const SOUNDS = ["speeches", "effects", "clips", "music"];
const JOINED = ["scenes", "shots", "speeches", "effects", "clips"];
// Sums of frames, as seconds, are this far from exact at most.
export const SLACK = 1e-4;

export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
export const endOf = ({ start, seconds }) => start + seconds;
export const covers = (cue, time) => cue.start <= time + SLACK && time + SLACK < endOf(cue);
export const keyOf = ({ item, slot = "" }) => `${item}/${slot}`;
export const frameAt = ({ fps }, time) => Math.floor((time + SLACK) * fps);

/** The last of these cues, which are in order, to start by `time`. Else the first. */
export function indexAt(cues, time) {
  let [low, high] = [0, cues.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (cues[middle].start <= time + SLACK) low = middle;
    else high = middle - 1;
  }
  return low;
}

export const cueAt = (cues, time) => cues[indexAt(cues, time)];

/** Hours, minutes, seconds and frames, as the film prints them. */
export function timecode(timeline, time) {
  const [frame, rate] = [frameAt(timeline, time), Math.round(timeline.fps)];
  const seconds = Math.floor(frame / rate);
  return [seconds / 3600, (seconds / 60) % 60, seconds % 60, frame % rate].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

/** `whole`, with the scenes `ids` as they are in `part`, which is newer and starts from 0. */
export function spliced(whole, part, ids) {
  const [old, fresh] = [whole, part].map(({ scenes }) => scenes.filter(({ item }) => ids.includes(item)));
  if (!old.length || !fresh.length) return whole;
  const [from, to, first, last] = [old[0].start, endOf(old.at(-1)), fresh[0].start, endOf(fresh.at(-1))];
  const growth = last - first - (to - from);
  const moved = (cue, by) => (by ? { ...cue, start: cue.start + by } : cue);
  const within = (cues, least, most) => cues.filter(({ start }) => least - SLACK <= start && start < most - SLACK);

  function join(track) {
    const taken = within(part[track], first, last);
    const replaced = new Set(taken.map(keyOf));
    const kept = whole[track].filter((cue) => !replaced.has(keyOf(cue)));
    return [
      ...kept.filter(({ start }) => start < from - SLACK),
      ...taken.map((cue) => moved(cue, from - first)),
      ...kept.filter(({ start }) => start >= to - SLACK).map((cue) => moved(cue, growth)),
    ];
  }

  const tracks = Object.fromEntries(JOINED.map((track) => [track, join(track)]));
  const items = new Set(JOINED.flatMap((track) => [...within(whole[track], from, to), ...within(part[track], first, last)]).map(({ item }) => item));
  const notices = [...whole.notices.filter(({ item }) => !items.has(item)), ...part.notices.filter(({ item }) => items.has(item))];
  // One play of music may span many scenes, so a part cannot tell its length or its place in the loop.
  const music = whole.music.map((cue) => (cue.start < to - SLACK ? cue : { ...moved(cue, growth), ducks: cue.ducks.map((span) => span.map((time) => time + growth)) }));
  return { ...whole, ...tracks, music, notices, seconds: whole.seconds + growth };
}
