// Records a line with the microphone, and goes on to that character's next.
import { get, mediaUrl, post } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { h, redraw } from "/static/js/dom.js";
import { button } from "/static/js/icons.js";
import { playSound, silence } from "/static/js/speaker.js";
import { attempt, toast } from "/static/js/toasts.js";
import { cueAt } from "./play/cues.js";
import { onKeys } from "./play/monitor.js";

// A call's processing pumps and clips a performance, and every take is levelled later.
const MICROPHONE = { audio: { channelCount: 1, echoCancellation: false, noiseSuppression: false, autoGainControl: false } };
const BITS_A_SECOND = 128_000;
const SILENT = 0.003;
const REFUSALS = {
  NotAllowedError: "The browser was not allowed to use the microphone. Allow it beside the address, and try again.",
  NotFoundError: "No microphone was found.",
};

async function openMicrophone() {
  if (!navigator.mediaDevices) throw Object.assign(new Error("Browsers lend the microphone only to pages on https or on this computer."), { code: "insecure" });
  return navigator.mediaDevices.getUserMedia(MICROPHONE).catch(({ name, message }) => {
    throw Object.assign(new Error(REFUSALS[name] ?? `The microphone cannot be opened: ${message}`), { code: name });
  });
}

/** `slot` is a line's `voice`, or a shot's `narration`. */
export async function openRecorder(doc, id, slot = "voice") {
  const { speeches, shots } = await get(`${doc.url}/timeline`);
  const first = speeches.find((cue) => cue.item === id && cue.slot === slot);
  if (!first) return toast("There is nothing to say here yet.");
  const isTheirs = (cue) => cue.slot === slot && cue.speaker.toLowerCase() === first.speaker.toLowerCase() && /[\p{L}\p{N}]/u.test(cue.text);
  const lines = speeches.filter((cue) => cue === first || isTheirs(cue));
  const recorded = new Map();
  let [index, microphone, recorder, loudest, kept] = [lines.indexOf(first), null, null, 0, null];
  const [script, outcome] = [h(".prompter"), h(".row.outcome", { role: "status" })];
  const meter = h("meter.grow", { min: 0, max: 1, high: 0.9, optimum: 0.5, value: 0, ariaLabel: "Level of the microphone" });
  const toggle = () => (recorder ? recorder.stop() : start());
  const record = button("Record", toggle, { glyph: "microphone", look: "primary" });
  const [back, forth] = [["Previous line", "earlier", -1], ["Next line", "later", 1]].map(([label, glyph, by]) => button(label, () => go(index + by), { glyph, look: "icon" }));
  const help = h("p.quiet.small", {}, "Space starts and stops. Each take is kept without the silence at its ends, and the next line comes up.");
  const element = dialog(`Record ${first.speaker || "the narration"}`, [script, h(".row", {}, back, record, meter, forth), outcome, help], { look: "recorder" });

  function go(wanted) {
    if (!recorder && lines[wanted]) index = wanted;
    const line = lines[index];
    const cue = speeches[speeches.indexOf(line) - 1];
    const { label, heading } = cueAt(shots, line.start - line.offset);
    if (!doc.items.has(line.item)) doc.load([line.item]).then(() => doc.items.has(line.item) && go(index), () => {});
    const { direction } = doc.items.get(line.item)?.fields ?? {};
    redraw(script, [index, recorded.has(line), direction], () => [
      h("p.quiet.small", {}, [`Line ${index + 1} of ${lines.length}`, `Shot ${label}`, heading, recorded.has(line) && "Recorded"].filter(Boolean).join(" · ")),
      cue && h("p.quiet.cue", {}, cue.speaker && h("b", {}, `${cue.speaker} `), cue.text),
      direction && h("p", {}, h("i", {}, direction)),
      h("p.words.spoken", { dir: "auto" }, line.text),
    ]);
    [back.disabled, forth.disabled] = [Boolean(recorder) || !index, Boolean(recorder) || index === lines.length - 1];
    record.lastChild.textContent = recorder ? "Stop" : "Record";
    element.classList.toggle("recording", Boolean(recorder));
  }

  async function start() {
    silence();
    const stream = await (microphone ??= openMicrophone().then(showLevel)).catch((error) => {
      microphone = null;
      throw error;
    });
    if (recorder || !element.open) return;
    const [line, chunks] = [lines[index], []];
    [recorder, loudest] = [new MediaRecorder(stream, { audioBitsPerSecond: BITS_A_SECOND }), 0];
    recorder.addEventListener("dataavailable", ({ data }) => chunks.push(data));
    recorder.addEventListener("stop", () => {
      recorder = null;
      if (loudest < SILENT) {
        go(index);
        return toast("The microphone heard nothing, so no take was kept. Is it muted?", { failed: true });
      }
      go(index + 1);
      keep(line, new Blob(chunks));
    });
    recorder.start();
    go(index);
  }

  async function keep(line, sound) {
    try {
      const { take } = await post(`${doc.slotUrl(line.item, slot)}/takes`, sound);
      recorded.set((kept = line), take.sha256);
    } catch (error) {
      return toast(`The take is not saved. ${error.message}`, { failed: true, stays: true, action: { label: "Try again", run: () => keep(line, sound) } });
    }
    const number = lines.indexOf(line);
    redraw(outcome, [number, recorded.get(line)], () => [
      h("span.grow", {}, `Line ${number + 1} is kept.${number === lines.length - 1 ? " That was the last." : ""}`),
      button("Listen", () => recorder || playSound(mediaUrl(recorded.get(kept)), () => {}), { glyph: "play" }),
      button("Take it again", () => go(number), { glyph: "retry" }),
    ]);
    go(index);
  }

  function showLevel(stream) {
    const context = new AudioContext();
    const analyser = new AnalyserNode(context, { fftSize: 8192 });
    const samples = new Float32Array(analyser.fftSize);
    context.createMediaStreamSource(stream).connect(analyser);
    const timer = setInterval(() => {
      analyser.getFloatTimeDomainData(samples);
      const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
      [loudest, meter.value] = [Math.max(loudest, peak), Math.sqrt(peak)];
      if (element.open) return;
      clearInterval(timer);
      context.close();
      for (const track of stream.getTracks()) track.stop();
    }, 50);
    return stream;
  }

  element.addEventListener("close", () => {
    recorder?.stop();
    silence();
  });
  onKeys(element, { " ": () => attempt(toggle), ArrowLeft: () => go(index - 1), ArrowRight: () => go(index + 1) });
  go(index);
}
