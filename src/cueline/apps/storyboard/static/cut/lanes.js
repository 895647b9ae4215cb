// Where a timeline's cues lie on the tracks, and what a point on them would take hold of.
import { endOf, keyOf, SLACK } from "../play/cues.js";

export const RULER = 24;
const MOST_LANES = 3;
const EDGE = { mouse: 6, touch: 14 };
export const GAIN = { least: -30, most: 15 };

const TRACKS = [
  { name: "Scenes", height: 20, colour: "#3a3d44", cues: ({ scenes }) => scenes },
  { name: "Shots", height: 62, colour: "#34506f", cues: ({ shots }) => shots },
  { name: "Dialogue", height: 52, colour: "#2c6a4b", cues: ({ speeches }) => speeches.filter(({ slot }) => slot === "voice") },
  { name: "Narration", height: 42, colour: "#25626d", cues: ({ speeches }) => speeches.filter(({ slot }) => slot !== "voice") },
  { name: "Effects", height: 42, colour: "#7a5824", cues: ({ effects, clips }) => [...effects, ...clips] },
  { name: "Music", height: 38, colour: "#5a4484", cues: ({ music }) => music },
];
export const ROWS = TRACKS.map((track, index) => ({ ...track, top: TRACKS.slice(0, index).reduce((sum, { height }) => sum + height, RULER) }));
export const HEIGHT = ROWS.at(-1).top + ROWS.at(-1).height;

/** Each row with its `boxes`: `{cue, key, row, top, height}`. Sounds that overlap share its height. */
export function layOut(timeline) {
  return ROWS.map((row) => {
    const boxes = overlapping(row.cues(timeline).toSorted((a, b) => a.start - b.start)).flatMap((group) => {
      const ends = [];
      const lanes = group.map((cue) => {
        const free = ends.findIndex((end) => end <= cue.start + SLACK);
        const lane = free < 0 ? ends.length : free;
        ends[lane] = endOf(cue);
        return lane % MOST_LANES;
      });
      const height = (row.height - 3) / Math.min(ends.length, MOST_LANES);
      return group.map((cue, index) => ({ cue, key: keyOf(cue), row, top: row.top + 2 + lanes[index] * height, height: height - 1 }));
    });
    return { ...row, boxes };
  });
}

function overlapping(cues) {
  const groups = [];
  let end = -Infinity;
  for (const cue of cues) {
    if (cue.start + SLACK >= end) groups.push([]);
    groups.at(-1).push(cue);
    end = Math.max(end, endOf(cue));
  }
  return groups;
}

/** Where the knob of a sound's gain is, in a `view` of `{from, scale, width}`. */
export function knobOf({ cue, top, height }, decibels, { from, scale, width }) {
  const [left, right] = [Math.max((cue.start - from) * scale, 0), Math.min((endOf(cue) - from) * scale, width)];
  const share = Math.min(Math.max((decibels - GAIN.least) / (GAIN.most - GAIN.least), 0), 1);
  return { x: left + (right - left) * 0.75, y: top + 4 + (height - 8) * (1 - share) };
}

/** `{box, grip}`, where the grip is `cut`, `start`, `end`, `gain`, `slide` or `pick`. Null where there is nothing. */
export function gripAt(rows, view, { x, y, pointerType }, selected) {
  const reach = EDGE[pointerType] ?? EDGE.mouse;
  const row = rows.find(({ top, height }) => top <= y && y < top + height);
  const at = (time) => (time - view.from) * view.scale - x;
  const near = row?.boxes.filter(({ cue }) => at(cue.start) <= reach && at(endOf(cue)) >= -reach) ?? [];
  const under = near.filter(({ cue }) => at(cue.start) <= 0 && at(endOf(cue)) > 0);
  const isWide = ({ cue }) => cue.seconds * view.scale > 3 * reach;
  if (row?.name === "Shots") {
    const cut = near.find((box) => Math.abs(at(endOf(box.cue))) <= reach && (isWide(box) || box.key === selected?.key));
    if (cut) return { box: cut, grip: "cut" };
  }
  const box = under.findLast(({ top, height }) => top - 2 <= y && y <= top + height + 2);
  if (!box?.cue.slot) return box ? { box, grip: "pick" } : null;
  const { cue } = box;
  if (cue.media && isWide(box)) {
    const knob = box.key === selected?.key && knobOf(box, selected.decibels, view);
    if (knob && Math.hypot(knob.x - x, knob.y - y) <= reach + 2) return { box, grip: "gain" };
    // Music lasts as long as its scenes, and a clip's sound as long as its picture.
    const isTrimmed = !["music", "clip"].includes(cue.slot);
    if (isTrimmed && -at(cue.start) <= reach) return { box, grip: "start" };
    if (isTrimmed && at(endOf(cue)) <= reach) return { box, grip: "end" };
  }
  return { box, grip: "slide" };
}
