// What dragging a cut or a sound would do. Each rule gives a `label`, a `preview` of every cue, and `edits`.
import { clamp, endOf, keyOf, SLACK } from "../play/cues.js";

const SHORTEST_SOUND = 0.1;
const LONGEST_SHOT = 3600;

const tidy = (number) => Number(number.toFixed(4));
const signed = (number, digits) => `${number < 0 ? "−" : "+"}${Math.abs(number).toFixed(digits)}`;
export const change = (item, fields) => ({ op: "change", item, fields });

/** A sound's mix, without any trims that were set for another take. */
export function mixOf(fields, { slot, media }) {
  const { take, ...mix } = fields[`${slot}_mix`] ?? {};
  return take && take !== media ? { ...mix, trim_start: null, trim_end: null } : mix;
}

/** The edit that changes some keys of a sound's mix. Null unsets one. */
export function remix(fields, cue, changes) {
  const mix = Object.fromEntries(Object.entries({ ...mixOf(fields, cue), ...changes }).filter(([, value]) => value !== null));
  if (cue.media && ("trim_start" in mix || "trim_end" in mix)) mix.take = cue.media;
  return change(cue.item, { [`${cue.slot}_mix`]: Object.keys(mix).length ? mix : null });
}

const altered = (cue, changes) => (each) => (keyOf(each) === keyOf(cue) ? { ...each, ...changes } : each);

/** All that follows moves with the cut, unless it `rolls` into the `next` shot. */
function cut({ cue, next, fps, rolls }, seconds) {
  const taker = rolls && next;
  const by = clamp(seconds, 1 / fps - cue.seconds, taker ? taker.seconds - 1 / fps : LONGEST_SHOT - cue.seconds);
  const [at, length] = [endOf(cue) - SLACK, cue.seconds + by];

  function preview(each) {
    const isShot = "label" in each;
    if (isShot && each.item === cue.item) return { ...each, seconds: length };
    if (taker) return isShot && each.item === taker.item ? { ...each, start: each.start + by, seconds: each.seconds - by } : each;
    if (each.start - (each.offset ?? 0) >= at) return { ...each, start: each.start + by };
    return (each.loop || !each.slot) && endOf(each) >= at ? { ...each, seconds: each.seconds + by } : each;
  }

  const edits = () => [change(cue.item, { seconds: tidy(length) }), ...(taker ? [change(taker.item, { seconds: tidy(taker.seconds - by) })] : [])];
  return { by, label: `${length.toFixed(2)} s (${signed(by, 2)})`, preview, edits };
}

function slide({ cue }, seconds) {
  const by = Math.max(seconds, -cue.start);
  const edits = (fields) => [remix(fields, cue, { offset: tidy(cue.offset + by) || null })];
  return { by, label: `${signed(cue.offset + by, 2)} s`, preview: altered(cue, { start: cue.start + by }), edits };
}

/** An effect stays in step with the picture. Speech closes up, as it takes turns. */
function start({ cue }, seconds) {
  const by = clamp(seconds, -cue.skip, cue.plays - SHORTEST_SOUND);
  const held = cue.slot === "sound" && { offset: tidy(cue.offset + by) || null };
  const edits = (fields) => [remix(fields, cue, { trim_start: tidy(cue.skip + by), ...held })];
  const preview = altered(cue, { start: cue.start + by, seconds: cue.seconds - by, skip: cue.skip + by });
  return { by, label: `Trim ${(cue.skip + by).toFixed(2)} s`, preview, edits };
}

function end({ cue, takeSeconds }, seconds) {
  const unplayed = Math.max(takeSeconds - cue.skip - cue.plays, 0);
  const by = clamp(seconds, SHORTEST_SOUND - cue.plays, unplayed);
  const edits = (fields) => [remix(fields, cue, { trim_end: tidy(unplayed - by) })];
  return { by, label: `Trim ${(unplayed - by).toFixed(2)} s`, preview: altered(cue, { seconds: cue.seconds + by }), edits };
}

function gain({ cue, decibels: old }, _seconds, rise) {
  const decibels = clamp(Math.round(old * 2 + rise / 2) / 2, -60, 20);
  const preview = altered(cue, { gain: cue.gain * 10 ** ((decibels - old) / 20) });
  return { by: decibels - old, decibels, label: `${signed(decibels, 1)} dB`, preview, edits: (fields) => [remix(fields, cue, { gain: decibels || null })] };
}

/** Each takes what is held, the seconds that it has been dragged, and the pixels that it has been raised. */
export const DRAGS = { cut, slide, start, end, gain };
