// The engines that a document uses, and the way to move it to others.
import { get } from "../api.js";
import { ask, dialog } from "../dialogs.js";
import { h, redraw } from "../dom.js";
import { coalesced } from "../events.js";
import { capitalised } from "../format.js";
import { button } from "../icons.js";
import { postSpending } from "../spending.js";
import { makes } from "./estimate.js";

const POLL_MILLISECONDS = 2000;
const WHY = "A document or station keeps the engines that it started with, so adding one makes nothing stale. Move it when you choose.";

export async function openEngines(doc) {
  const holder = h(".stack.engine-choices");
  const draw = async () => redraw(holder, await get(`${doc.url}/engines`), (choices) => (choices.length ? choices.map(section) : h("p", {}, "It has nothing for an engine to render.")));
  const refresh = coalesced(draw, 200);

  function section({ capability, model, engines }) {
    const lost = model && !engines.some((each) => each.in_use) && h("p.notice.small", {}, `No engine has its model, ${model}, so new renders wait.`);
    const none = !model && !engines.length && h("p.quiet", {}, "No engine makes this yet.");
    return h("section", { ariaLabel: makes(capability) }, h("h3", {}, makes(capability)), lost, none, engines.map((engine) => row(capability, model, engine)));
  }

  function row(capability, held, engine) {
    const { name, model, state, reason, paid, placeholder, in_use: inUse, differs } = engine;
    const isUp = ["ready", "loading"].includes(state);
    const facts = [placeholder ? "Built in" : (inUse && held) || model, engine.default && "default for new documents", paid && "uses your API key", !isUp && (reason ?? state)];
    const mover = differs && button(inUse ? "Update" : "Move here", () => move(capability, engine));
    if (mover) Object.assign(mover, { disabled: !isUp, ariaLabel: `${inUse ? "Update from" : "Move to"} ${name}` });
    const badge = inUse ? h("span.badge.ready", {}, "In use") : !isUp && h(`span.badge.${state}`, {}, capitalised(state));
    return h(".engine-row", {}, h(".grow", {}, h("b", {}, name), h("p.quiet.small.words", {}, facts.filter(Boolean).join(" · "))), badge, mover);
  }

  async function move(capability, { name, in_use: inUse }) {
    const change = inUse ? `It takes the model and options that ${name} has now.` : `${makes(capability)} will come from ${name}.`;
    if (!(await ask(`${inUse ? "Update from" : "Move to"} ${name}?`, `${change} What was made before becomes stale, and is kept: going back finds it again.`, [inUse ? "Update" : "Move"]))) return;
    await postSpending(`${doc.url}/switch?${new URLSearchParams({ capability, to: name })}`);
    await draw();
  }

  await draw();
  const element = dialog("Engines", [h("p.quiet", {}, WHY), holder, h(".actions", {}, h("a.button", { href: "/engines" }, "All engines"))]);
  const polling = setInterval(refresh, POLL_MILLISECONDS);
  element.addEventListener("close", () => clearInterval(polling));
}
