// Each worker, when it was last heard, and the state of its engines.
import { call, get, path, post } from "../api.js";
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
  const [{ now, workers }, tests] = await Promise.all([get("/api/workers"), get("/api/engine-tests")]);
  noWorker.hidden = workers.length > 0;
  probed = workers.length ? null : (probed ?? (await get("/api/engines")));
  arrange(holder, (probed ? [{ id: "", engines: probed }] : workers).map((worker) => section(worker, now, tests)));
}

function section({ id, host, pid, seen_at: seenAt, trouble, engines }, now, tests) {
  const element = [...holder.children].find(({ key }) => key === id) ?? h("section.stack", { key: id }, h("header.stack"), h(".engines"));
  const facts = id ? `Worker ${id} · process ${pid} · last heard ${ago(seenAt, now)}` : "As a worker here would find them";
  redraw(element.firstChild, [facts, trouble], () => [
    h(".row", {}, h("h2", {}, host ?? "Configured engines"), h("span.quiet", {}, facts)),
    trouble && h("p.notice", {}, trouble),
  ]);
  list(element.lastChild, engines.map((engine) => ({ ...engine, tested: lastTest(tests[engine.name], now) })), "name", "article.engine.panel", card);
  return element;
}

function lastTest(test, now) {
  return test && { summary: `${capitalised(test.outcome)}, ${now - test.at < 60 ? "just now" : ago(test.at, now)}`, reason: test.reason };
}

function trouble({ state, reason, url }) {
  if (state !== "unreachable") return capitalised(reason);
  return `Nothing answers${url ? ` at ${url}` : ""} (${reason}). Start its server, or correct its address in cueline.toml. Its renders wait, and resume by themselves.`;
}

function card(engine) {
  const facts = {
    Makes: engine.capability + (engine.default ? " (default)" : ""),
    Type: engine.type,
    Address: engine.url,
    Models: engine.offer.models.join(", "),
    Voices: engine.offer.voices?.length && counted(engine.offer.voices.length, "voice"),
    Loaded: engine.loaded ?? "nothing",
    Device: engine.device,
    "Last test": engine.tested?.summary,
  };
  const fact = ([label, value]) => value && [h("dt", {}, label), h("dd.clipped", { title: value }, value)];
  return [
    h(".row", {}, h("h3.grow.clipped", {}, engine.name), h(`span.badge.${engine.state}`, {}, capitalised(engine.state))),
    engine.reason && h("p.notice.small", {}, trouble(engine)),
    h("dl", {}, Object.entries(facts).map(fact)),
    engine.tested?.reason && h("p.quiet.small.words", {}, engine.tested.reason),
    h(".row", {}, button("Test", () => test(engine.name), { glyph: "play" }), engine.worker && button("Reload", () => reload(engine.name), { glyph: "retry" })),
  ];
}

async function reload(name) {
  await post(path`/api/engines/${name}/reload`);
  toast(`${name} is being reloaded.`);
}

async function test(name) {
  const stop = button("Cancel test", () => element.close());
  const outcome = h(".sample.stack", { role: "status" }, h("p.quiet", {}, "Making one real sample…"), h("progress"), h(".actions", {}, stop));
  const element = dialog(`Test ${name}`, outcome);
  const cancelled = new AbortController();
  element.addEventListener("close", () => cancelled.abort());
  try {
    const sample = await call("POST", path`/api/engines/${name}/test`, undefined, cancelled.signal);
    const bytes = Uint8Array.from(atob(sample.base64 ?? ""), (each) => each.charCodeAt(0));
    const src = URL.createObjectURL(new Blob([bytes], { type: sample.media_type }));
    fill(outcome, h("p", {}, "It works."), mediaView(sample, src, "The sample"));
  } catch (error) {
    fill(outcome, h("p.notice", {}, error.message));
  }
}

const again = keepFresh(refresh, (event) => event.type === "engines");
setInterval(() => document.hidden || again(), POLL_MILLISECONDS);
