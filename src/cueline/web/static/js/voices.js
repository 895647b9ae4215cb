// Voices as people read them: `en_GB-cori-high:low` is "Cori, lower (British English)".
import { capitalised } from "./format.js";

const PIPER = /^([a-z]{2,3})_([A-Z]{2})-([^-]+)-(?:x_low|low|medium|high)(?:#(.+))?$/;
const KOKORO = /^([abefhijpz])[fm]_[a-z]+(?:\([\d.]+\))?(?:\+.+)?$/;
const KOKORO_LANGUAGES = { a: "en-US", b: "en-GB", e: "es", f: "fr", h: "hi", i: "it", j: "ja", p: "pt-BR", z: "zh" };
const NAMES = { ljspeech: "LJ" };
const languages = new Intl.DisplayNames("en", { type: "language" });

/** What may follow a built-in engine's voice, in order. "" is the voice as it is. */
export const TREATMENTS = {
  Pitch: { deep: "much lower", low: "lower", "": "natural", high: "higher", light: "much higher" },
  Timbre: { dark: "darker", "": "natural", bright: "brighter" },
  Pace: { slow: "slower", "": "natural", quick: "quicker" },
};
const TREATED = Object.assign({}, ...Object.values(TREATMENTS));

export const languageName = (locale) => (locale ? languages.of(locale) : "Any language");

export function voiceName(id) {
  const [base, ...treatments] = id.split(":");
  const [piper, kokoro] = [PIPER.exec(base), KOKORO.exec(base)];
  const named = (name, locale) => `${[name, ...treatments.map((each) => TREATED[each] ?? each)].join(", ")} (${languageName(locale)})`;
  if (kokoro) return named(base.match(/(?<=_)[a-z]+/g).map(capitalised).join(" + "), KOKORO_LANGUAGES[kokoro[1]]);
  if (!piper) return capitalised(id.replace(/\.(wav|mp3)$/, ""));
  const [, language, region, name, speaker] = piper;
  const words = [NAMES[name] ?? name, speaker ?? []].flat().flatMap((each) => each.split("_"));
  return named(words.map(capitalised).join(" "), `${language}-${region}`);
}
