// Each worker, when it was last heard, and the state of its engines. The owner also sets them up here.
import { call, get, path, post } from "../api.js";
import { ask, dialog, menuButton } from "../dialogs.js";
import { arrange, fill, h, list, redraw } from "../dom.js";
import { lookForServers } from "../engines/nearby.js";
import { SETUP, addEngine, addWorkflow, editEngine } from "../engines/setup.js";
import { keepFresh } from "../events.js";
import { acceptDrops } from "../files.js";
import { ago, capitalised, counted } from "../format.js";
import { button } from "../icons.js";
import { mediaView } from "../takes.js";
import { toast } from "../toasts.js";

// A worker's heartbeat is no event, so it is asked for.
const POLL_MILLISECONDS = 2000;
const [holder, noWorker, setup] = ["workers", "no-worker", "setup"].map((id) => document.getElementById(id));
let probed;
let configured = {};

async function refresh() {
  const [{ now, workers }, tests] = await Promise.all([get("/api/workers"), get("/api/engine-tests")]);
  noWorker.hidden = workers.length > 0;
  // A file that cannot be read has nothing to edit, and its worker says why.
  const settings = setup ? await get(`${SETUP}/engines`).catch(() => ({})) : {};
  if (JSON.stringify(settings) !== JSON.stringify(configured)) [configured, probed] = [settings, null];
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
  list(element.lastChild, engines.map((engine) => ({ ...engine, tested: lastTest(tests[engine.name], now), saved: configured[engine.name] })), "name", "article.engine.panel", card);
  return element;
}

function lastTest(test, now) {
  return test && { summary: `${capitalised(test.outcome)}, ${now - test.at < 60 ? "just now" : ago(test.at, now)}`, reason: test.reason };
}

function trouble({ state, reason, url }) {
  if (state !== "unreachable") return capitalised(reason);
  return `Nothing answers${url ? ` at ${url}` : ""} (${reason}). Start its server, or correct its address. Its renders wait, and resume by themselves.`;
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
    engine.reason && engine.state !== "disabled" && h("p.notice.small", {}, trouble(engine)),
    h("dl", {}, Object.entries(facts).map(fact)),
    engine.tested?.reason && h("p.quiet.small.words", {}, engine.tested.reason),
    h(".row", {}, controls(engine)),
  ];
}

function controls({ name, state, worker, saved }) {
  const edit = saved && button("Edit", () => editEngine(name), { glyph: "edit" });
  const entries = () => [
    saved.enabled && { label: "Disable", glyph: "pause", run: () => enable(name, false) },
    !saved.built_in && { label: "Remove…", glyph: "trash", run: () => remove(name, "Remove") },
    saved.built_in && { label: "Reset…", glyph: "undo", run: () => remove(name, "Reset") },
  ];
  const menu = saved && [h(".grow"), menuButton(`Actions for ${name}`, entries)];
  if (state === "disabled") return [saved && button("Enable", () => enable(name, true), { glyph: "play" }), edit, menu];
  return [button("Test", () => test(name), { glyph: "play" }), worker && button("Reload", () => reload(name), { glyph: "retry" }), edit, menu];
}

const enable = (name, enabled) => call("PATCH", SETUP + path`/engines/${name}`, { enabled });

async function remove(name, verb) {
  const after = verb === "Reset" ? "It goes back to the settings that it came with." : "Documents keep its takes. Their new renders wait until you move them to another engine.";
  if (await ask(`${verb} ${name}?`, `Its settings leave cueline.toml. ${after}`, [verb])) await call("DELETE", SETUP + path`/engines/${name}`);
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

if (setup) {
  fill(setup, button("Look on this machine", lookForServers, { glyph: "search" }), button("Add an engine", () => addEngine(), { glyph: "add", look: "primary" }));
  acceptDrops(document.documentElement, addWorkflow);
}
const again = keepFresh(refresh, (event) => event.type === "engines");
setInterval(() => document.hidden || again(), POLL_MILLISECONDS);
