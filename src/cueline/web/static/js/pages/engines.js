// Each worker, when it was last heard, and the state of its engines.
import { get, path, post } from "../api.js";
import { dialog } from "../dialogs.js";
import { arrange, fill, h, list, redraw } from "../dom.js";
import { keepFresh } from "../events.js";
import { ago, capitalised, counted } from "../format.js";
import { button } from "../icons.js";
import { mediaView } from "../takes.js";
import { toast } from "../toasts.js";

// A worker's heartbeat is no event, so it is asked for.
const POLL_MILLISECONDS = 2000;
const [holder, noWorker] = ["workers", "no-worker"].map((id) => document.getElementById(id));
let probed;

async function refresh() {
  const { now, workers } = await get("/api/workers");
  noWorker.hidden = workers.length > 0;
  probed = workers.length ? null : (probed ?? (await get("/api/engines")));
  arrange(holder, (probed ? [{ id: "", engines: probed }] : workers).map((worker) => section(worker, now)));
}

function section({ id, host, pid, seen_at: seenAt, trouble, engines }, now) {
  const element = [...holder.children].find(({ key }) => key === id) ?? h("section.stack", { key: id }, h("header.stack"), h(".engines"));
  const facts = id ? `Worker ${id} · process ${pid} · last heard ${ago(seenAt, now)}` : "As a worker here would find them";
  redraw(element.firstChild, [facts, trouble], () => [
    h(".row", {}, h("h2", {}, host ?? "Configured engines"), h("span.quiet", {}, facts)),
    trouble && h("p.notice", {}, trouble),
  ]);
  list(element.lastChild, engines, "name", "article.engine.panel", card);
  return element;
}

function card(engine) {
  const facts = {
    Makes: engine.capability + (engine.default ? " (default)" : ""),
    Type: engine.type,
    Models: engine.offer.models.join(", "),
    Voices: engine.offer.voices?.length && counted(engine.offer.voices.length, "voice"),
    Loaded: engine.loaded ?? "nothing",
    Device: engine.device,
  };
  const fact = ([label, value]) => value && [h("dt", {}, label), h("dd.clipped", { title: value }, value)];
  return [
    h(".row", {}, h("h3.grow.clipped", {}, engine.name), h(`span.badge.${engine.state}`, {}, capitalised(engine.state))),
    engine.reason && h("p.notice.small", {}, engine.reason),
    h("dl", {}, Object.entries(facts).map(fact)),
    h(".row", {}, button("Test", () => test(engine.name), { glyph: "play" }), engine.worker && button("Reload", () => reload(engine.name), { glyph: "retry" })),
  ];
}

async function reload(name) {
  await post(path`/api/engines/${name}/reload`);
  toast(`${name} is being reloaded.`);
}

async function test(name) {
  const outcome = h(".sample.stack", { role: "status" }, h("p.quiet", {}, "Making one real sample…"), h("progress"));
  dialog(`Test ${name}`, outcome);
  try {
    const sample = await post(path`/api/engines/${name}/test`);
    const bytes = Uint8Array.from(atob(sample.base64 ?? ""), (each) => each.charCodeAt(0));
    const src = URL.createObjectURL(new Blob([bytes], { type: sample.media_type }));
    fill(outcome, h("p", {}, "It works."), mediaView(sample, src, "The sample"));
  } catch (error) {
    fill(outcome, h("p.notice", {}, error.message));
  }
}

const again = keepFresh(refresh, (event) => event.type === "engines");
setInterval(() => document.hidden || again(), POLL_MILLISECONDS);
