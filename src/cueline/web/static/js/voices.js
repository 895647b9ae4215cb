// Voices as people read them: `en_GB-cori-high:low` is "Cori, lower (British English)".
import { capitalised } from "./format.js";

const PIPER = /^([a-z]{2,3})_([A-Z]{2})-(\w+)-(?:x_low|low|medium|high)(?:#([^:]+))?(?::(low|high))?$/;
const KOKORO = /^([abefhijpz])[fm]_([a-z]+)$/;
const KOKORO_LANGUAGES = { a: "en-US", b: "en-GB", e: "es", f: "fr", h: "hi", i: "it", j: "ja", p: "pt-BR", z: "zh" };
const NAMES = { ljspeech: "LJ" };
const languages = new Intl.DisplayNames("en", { type: "language" });

export function voiceName(id) {
  const [piper, kokoro] = [PIPER.exec(id), KOKORO.exec(id)];
  if (kokoro) return `${capitalised(kokoro[2])} (${languages.of(KOKORO_LANGUAGES[kokoro[1]])})`;
  if (!piper) return capitalised(id.replace(/\.(wav|mp3)$/, ""));
  const [, language, region, name, speaker, pitch] = piper;
  const parts = [NAMES[name] ?? capitalised(name), speaker, pitch && `${pitch}er`];
  return `${parts.filter(Boolean).join(", ")} (${languages.of(`${language}-${region}`)})`;
}
