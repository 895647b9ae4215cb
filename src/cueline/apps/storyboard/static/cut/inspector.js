// The settings of whatever is chosen on the tracks: a scene, a shot or a sound.
import { randomId } from "/static/js/api.js";
import { fill, h, redraw } from "/static/js/dom.js";
import { labelledField } from "/static/js/fields.js";
import { chooseFiles } from "/static/js/files.js";
import { savesItself } from "/static/js/forms.js";
import { button } from "/static/js/icons.js";
import { uploadTakes } from "/static/js/slot-actions.js";
import { openTakes } from "/static/js/takes.js";
import { attempt } from "/static/js/toasts.js";
import { openDrawing } from "../drawing.js";
import { keyOf, SOUNDS } from "../play/cues.js";
import { openRecorder } from "../recorder.js";
import { change, mixOf, remix } from "./drags.js";
import { openMove } from "./move.js";

const NARRATED = [["", null], ["On", true], ["Off", false]];
const SOUND_NAMES = { voice: "Line", narration: "Narration", sound: "Effect", clip: "Clip's sound", music: "Music" };

/** Returns `{element, show(cue)}`. `choose(cue)` picks another on the tracks. */
export function inspector(playback, choose) {
  const { live } = playback;
  const { doc } = live;
  const element = h("aside.inspector", { ariaLabel: "Settings" });
  let [shown, follow] = [null, () => {}];
  live.addEventListener("change", () => follow());

  const paused = (open) => () => {
    playback.play(0);
    return open();
  };

  async function show(cue) {
    if (keyOf(cue) === shown) return;
    shown = keyOf(cue);
    await doc.load([cue.item]);
    if (keyOf(cue) !== shown) return;
    const now = () => ["scenes", "shots", ...SOUNDS].flatMap((track) => live.timeline[track]).find((each) => keyOf(each) === shown) ?? cue;
    const [notices, sounds] = [h(".stack", { role: "status" }), h(".sounds")];
    const [title, ...parts] = (cue.slot ? sound : cue.label ? shot : scene)({ live, doc, id: cue.item, now, paused });
    fill(element, h("h3.clipped", {}, title), notices, parts, sounds);
    follow = () => {
      const item = doc.items.get(cue.item);
      const own = [cue.item, ...(cue.label ? Object.values(item.children).flat() : [])];
      const messages = live.timeline.notices.filter((notice) => own.includes(notice.item)).map(({ message }) => message);
      const heard = cue.slot ? [] : SOUNDS.flatMap((track) => live.timeline[track]).filter((each) => own.includes(each.item));
      // An effect that is slid out of its scene is on no track, and must still be reachable.
      for (const id of item.children.effects ?? []) if (!heard.some((each) => each.item === id)) heard.push({ item: id, slot: "sound", name: "An effect that is not heard" });
      redraw(notices, messages, () => messages.map((message) => h("p.notice.small", {}, message)));
      redraw(sounds, heard.map((each) => [keyOf(each), nameOf(each)]), () => heard.map((each) => button(nameOf(each), () => choose(each), { glyph: "sound", look: "plain" })));
    };
    doc.watch(cue.item, notices, ({ deleted }) => {
      if (!deleted) return follow();
      [shown, follow] = [null, () => {}];
      fill(element);
    });
  }

  return { element, show: (cue) => attempt(() => show(cue)) };
}

const nameOf = ({ slot, speaker, text, name }) => (speaker ? `${speaker}: ${text}` : name || SOUND_NAMES[slot]);
const labelled = (label, control, look = "") => h(`label.labelled${look}`, {}, h("span", {}, label), control);

/** A control for something that is not one plain field. `write(fields)` shows it, and `edit()` gives its edit. */
function bound({ live, doc, id }, control, write, edit) {
  savesItself(control, () => live.edit(edit()));
  return doc.watch(id, control, ({ fields }) => control.classList.contains("unsaved") || write(fields));
}

function tick(chosen, name, label) {
  const box = h("input", { type: "checkbox" });
  return h("label.row", {}, bound(chosen, box, (fields) => (box.checked = fields[name]), () => change(chosen.id, { [name]: box.checked })), label);
}

function narrated(chosen, inherited) {
  const list = h("select", {}, NARRATED.map(([label]) => h("option", {}, label || inherited)));
  const write = (fields) => (list.selectedIndex = NARRATED.findIndex(([, value]) => value === (fields.narrated ?? null)));
  return labelled("Narration", bound(chosen, list, write, () => change(chosen.id, { narrated: NARRATED[list.selectedIndex][1] })));
}

function scene(chosen) {
  const { doc, id, now } = chosen;
  return [
    now().heading,
    h(".form", {}, narrated(chosen, "As the board")),
    doc.items.get(id).slots.clip.take && tick(chosen, "clip_sound", "Play the clip's own sound"),
    h(".row", {}, button("Music…", () => openTakes(doc, id, "music"), { glyph: "music" })),
  ];
}

function shot(chosen) {
  const { doc, id, now, paused } = chosen;
  const titles = h("textarea", { rows: 1, placeholder: "None" });
  // A title may have several lines, so an empty one parts two titles.
  const readTitles = () => change(id, { titles: titles.value.split(/\n\s*\n/).map((title) => title.trim()).filter(Boolean) });
  return [
    `Shot ${now().label}`,
    h(
      ".form",
      {},
      labelledField(doc, id, "seconds", { label: "Length in seconds", placeholder: "auto" }),
      narrated(chosen, "As its scene"),
      labelledField(doc, id, "transition", { label: "Comes in with" }),
      labelledField(doc, id, "transition_seconds", { label: "Transition in seconds", placeholder: "1" }),
      labelledField(doc, id, "camera", { placeholder: "Such as: push in" }),
      labelled("Titles", bound(chosen, titles, (fields) => (titles.value = fields.titles.join("\n\n")), readTitles)),
    ),
    h(".row.ticks", {}, tick(chosen, "fade_out", "Fade out"), tick(chosen, "runs_over", "Speech runs over the cut"), now().clip && tick(chosen, "clip_sound", "Play the clip's own sound")),
    h(
      ".row",
      {},
      !now().clip && button("Move…", paused(() => openMove(doc, now())), { glyph: "film" }),
      button("Draw…", paused(() => openDrawing(doc, id)), { glyph: "edit" }),
      button("Effect…", () => chooseFiles((files) => addEffects(doc, id, files), { accept: "audio/*", multiple: true }), { glyph: "add" }),
    ),
  ];
}

async function addEffects(doc, shot, files) {
  for (const file of files) {
    const id = `effect-${randomId()}`;
    await doc.edit({ op: "add", kind: "effect", id, parent: shot, fields: { name: file.name.replace(/\.\w+$/, "") } });
    await uploadTakes(doc, id, "sound", [file]);
    // With no sound it would not be on the tracks, where it could be removed.
    if (!doc.items.get(id).slots.sound.take) await doc.edit({ op: "delete", item: id });
  }
}

function sound(chosen) {
  const { doc, id, now, paused } = chosen;
  const { slot, speaker, text } = now();
  const isEffect = doc.items.get(id).kind === "effect";

  function number(key, label, placeholder) {
    const box = h("input", { inputMode: "decimal", placeholder, autocomplete: "off" });
    const read = () => (box.value.trim() ? Number(box.value.replace(",", ".").replace("−", "-")) : null);
    // The server says what is wrong with a text that is no number.
    const edit = () => remix(doc.items.get(id).fields, now(), { [key]: Number.isNaN(read()) ? box.value : read() });
    return labelled(label, bound(chosen, box, (fields) => (box.value = mixOf(fields, now())[key] ?? ""), edit));
  }

  return [
    speaker || SOUND_NAMES[slot],
    text && h("p.quiet.said", {}, text),
    h(
      ".form",
      {},
      isEffect && labelledField(doc, id, "name", { whole: true }),
      number("gain", "Gain in dB", "0"),
      number("offset", "Offset in seconds", "0"),
      number("trim_start", "Trim the start", "auto"),
      number("trim_end", "Trim the end", "auto"),
    ),
    h(
      ".row",
      {},
      button("Takes…", paused(() => openTakes(doc, id, slot)), { glyph: "sound" }),
      text && button("Record…", paused(() => openRecorder(doc, id, slot)), { glyph: "microphone" }),
      isEffect && button("Delete effect", () => doc.edit({ op: "delete", item: id }), { glyph: "trash", look: "plain" }),
    ),
  ];
}
