// Choosing voices: each is heard on the character's own line, and a document moves between engines.
import { get, post } from "./api.js";
import { ask, dialog } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { labelledField } from "./fields.js";
import { capitalised } from "./format.js";
import { button, icon } from "./icons.js";
import { ROOT } from "./live-document.js";
import { playSound, silence } from "./speaker.js";
import { postSpending } from "./spending.js";
import { attempt, toast } from "./toasts.js";
import { languageName, TREATMENTS, voiceName } from "./voices.js";

const [DRAFT, BETTER] = ["piper", "kokoro-82m"];
const SEXES = { woman: "Female", man: "Male" };

const fieldOf = (id) => (id === ROOT ? "narrator_voice" : "voice");
const voiceOf = (doc, id) => doc.items.get(id).fields[fieldOf(id)] ?? (id === ROOT ? doc.root.fields.speech_voices?.[0] : null);
const menuOf = (doc, id) => get(`${doc.url}/voices`, { character: id });

/** A character's voice and language or, for `ROOT`, the narrator's and the document's. */
export function voiceControls(doc, id) {
  const choose = h("button.grow.clipped", { onclick: () => attempt(() => openVoices(doc, id)), ariaHasPopup: "dialog" });
  const listen = auditionButton(doc, id, () => voiceOf(doc, id), "Hear this voice");
  const label = id === ROOT ? "Narrator's voice" : "Voice";
  const placeholder = id === ROOT ? "Detected" : "The script's";
  const controls = h(
    ".row.voice",
    {},
    h(".labelled.chosen", {}, h("span", {}, label), h(".row", {}, choose, listen)),
    labelledField(doc, id, "language", { optional: true, placeholder }),
  );
  return doc.watch(id, controls, () => {
    const voice = voiceOf(doc, id);
    choose.textContent = choose.title = voice ? voiceName(voice) : "Cast at the first render";
    choose.ariaLabel = `${label}: ${choose.textContent}`;
    listen.hidden = !voice;
    const { detected_language: detected } = doc.root.fields;
    if (id === ROOT) controls.querySelector("input").placeholder = detected ? languageName(detected) : placeholder;
  });
}

/** The narrator, and what applies to every voice at once. */
export function voiceBar(doc, engines) {
  const offering = (model) => engines.find((each) => each.state !== "disabled" && each.offer.models.includes(model));
  const usual = engines.find((each) => each.default && each.capability === "speech");
  const [moves, again] = [h("span"), button("Cast again", () => castAgain(doc))];
  const bar = h(".voice-bar", {}, voiceControls(doc, ROOT), h(".row", {}, again, moves));
  return doc.watch(ROOT, bar, ({ fields }) => {
    const isBetter = (fields.speech_model ?? usual?.offer.models[0]) === BETTER;
    const other = offering(isBetter ? DRAFT : BETTER);
    again.hidden = !fields.speech_model;
    if (moves.dataset.to === other?.name) return;
    moves.dataset.to = other?.name;
    fill(moves, other && button(isBetter ? "Use draft voices" : "Use better voices", () => moveTo(doc, other, isBetter)));
  });
}

async function moveTo(doc, engine, toDraft) {
  const cost = toDraft ? "Piper's voices are many times as quick to render." : "Kokoro's voices are more natural, and many times as slow to render. The first render downloads about 100 MB.";
  const question = `${cost} Every take is kept, and going back finds the present ones.`;
  if (await ask("Change every voice?", question, ["Change them"])) await postSpending(`${doc.url}/switch?${new URLSearchParams({ to: engine.name })}`);
}

async function castAgain(doc) {
  const question = "Everyone is cast afresh, the largest parts first. Voices that you picked stay.";
  if (await ask("Cast again?", question, ["Cast again"])) await post(`${doc.url}/recast`);
}

async function openVoices(doc, id) {
  const { role, line, treatable, voices } = await menuOf(doc, id);
  const [base, ...given] = treatable ? (role.voice?.id ?? "").split(":") : [role.voice?.id];
  const treatments = treatable ? Object.entries(TREATMENTS).map(([label, words]) => treatment(label, words, given)) : [];
  const treated = (voice) => [voice.id, ...treatments.map((each) => each.lastChild.value).filter(Boolean)].join(":");

  async function use(voice) {
    await doc.edit({ op: "change", item: id, fields: { [fieldOf(id)]: treated(voice) } });
    element.close();
  }

  const row = (voice) =>
    h(
      "li.row",
      { ariaCurrent: voice.id === base },
      auditionButton(doc, id, () => treated(voice), `Hear ${voice.name}`),
      h(".grow", {}, h("b", {}, voice.name), h("span.quiet.small", {}, [languageName(voice.locale), SEXES[voice.sex]].filter(Boolean).join(" · "))),
      h("button", { onclick: () => attempt(() => use(voice)), ariaLabel: `Use ${voice.name}` }, "Use"),
    );
  const none = h("p", {}, `This engine has no voice that speaks ${role.language}. Move to another, or upload recordings.`);
  const list = voices.length ? h("ul.voices", {}, voices.map(row)) : none;
  const element = dialog(`Voice for ${role.name}`, [h("p.quiet", { dir: "auto" }, `“${line}”`), treatable && h(".row.treatments", {}, treatments), list]);
  element.addEventListener("close", () => silence());
}

function treatment(label, words, given) {
  const option = ([value, name]) => h("option", { value }, capitalised(name));
  const select = h("select", {}, Object.entries(words).map(option));
  select.value = given.find((word) => word in words) ?? "";
  return h("label.labelled.grow", {}, h("span", {}, label), select);
}

// The button that was pressed last, and what it played.
let latest, sound;

function auditionButton(doc, character, voice, label) {
  const element = h("button.icon.chip.toned", { onclick: () => attempt(press), ariaLabel: label, title: label }, icon("play"));

  async function press() {
    if (element.ariaPressed === "true") return silence();
    if (element.ariaBusy) return;
    latest = element;
    element.ariaBusy = element.classList.toggle("rendering", true);
    const slow = setTimeout(() => toast("A voice is downloaded the first time that it speaks."), 8000);
    try {
      const { media_type: type, base64 } = await post(`${doc.url}/auditions`, { character, voice: voice() });
      if (latest !== element || !element.isConnected) return;
      URL.revokeObjectURL(sound);
      sound = URL.createObjectURL(new Blob([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], { type }));
      playSound(sound, showPlaying);
    } finally {
      clearTimeout(slow);
      element.ariaBusy = element.classList.toggle("rendering", false) || null;
    }
  }

  function showPlaying(playing) {
    element.ariaPressed = playing;
    fill(element, icon(playing ? "pause" : "play"));
  }

  return element;
}
