// The dialog in which a shot or a panel is directed.
import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { coalesced } from "../events.js";
import { capitalised } from "../format.js";
import { onSubmit, showRefusal } from "../forms.js";
import { step } from "../history/undo.js";
import { button } from "../icons.js";
import { openTakes } from "../takes.js";
import { attempt } from "../toasts.js";
import { anglesView } from "./angles.js";
import { stageWords } from "./choices.js";
import { controlsView } from "./controls.js";
import { frameView } from "./frame.js";
import { planView } from "./plan.js";
import { Staging, titled } from "./staging.js";

const STEPS = { "[": "previous", "]": "next" };

export async function openStage(doc, id) {
  const staging = new Staging(doc, id);
  const [screen, tools] = frameView(staging);
  const side = h(".stage-side", {}, planView(staging), controlsView(staging, await stageWords()));
  const main = h(".stage-main", {}, screen, tools, typedDirection(staging), script(staging), anglesView(staging));
  const title = h("span");
  const actions = headerActions(staging, title);
  await staging.refresh();

  const element = dialog("Stage", [main, side], { look: "stage" });
  element.querySelector("h2").replaceChildren(title);
  element.querySelector("h2").after(actions);
  element.addEventListener("keydown", (event) => {
    if (STEPS[event.key] && !event.target.matches("input[type=text]") && !event.metaKey) attempt(() => staging.step(STEPS[event.key]));
  });
  // An undo, or someone else's edit to the scene or the cast, may change it too.
  const refresh = coalesced(() => staging.refresh().catch((error) => error.code === "offline" || element.close()), 100);
  return doc.listen(element, ({ type }) => ["edited", "reset"].includes(type) && refresh());
}

function headerActions(staging, title) {
  const icon = (label, glyph, run) => button(label, () => void attempt(run), { glyph, look: "icon" });
  const { kind } = staging.doc.items.get(staging.id);
  const previous = icon(`Previous ${kind}`, "earlier", () => staging.step("previous"));
  const next = icon(`Next ${kind}`, "later", () => staging.step("next"));
  const reset = button("Back to the rules", () => staging.change({ reset: true }), { glyph: "retry", look: "plain" });
  reset.ariaLabel = reset.title = "Back to the rules";
  staging.watch(() => {
    const { stored } = staging;
    title.textContent = capitalised(stored.position.replace(/(\d) /, "$1, "));
    [previous.disabled, next.disabled, reset.disabled] = [!stored.previous, !stored.next, !Object.keys(stored.notes).length];
  });
  const history = ["Undo", "Redo"].map((label) => icon(label, label.toLowerCase(), () => step(staging.doc, label.toLowerCase())));
  const takes = icon("Takes and uploads", "picture", () => openTakes(staging.doc, staging.id, staging.stored.slot));
  return h(".stage-actions", {}, reset, takes, history, previous, next);
}

function typedDirection(staging) {
  const box = h("input.grow", { type: "text", name: "typed", ariaLabel: "Direction", autocomplete: "off", maxLength: 500, enterKeyHint: "go" });
  box.addEventListener("input", () => showRefusal(box, null));
  staging.watch(({ present }) => {
    const [first, second] = present.map(({ name }) => titled(name));
    const example = second ? `over ${first}’s shoulder, ${second} sits` : first ? `close-up, ${first} smiles` : "from the left, 24 mm";
    box.placeholder = `Try: low angle, ${example}`;
  });
  return onSubmit(h("form.row.stage-typed", {}, box, h("button.primary", {}, "Direct")), async ({ typed }) => {
    await staging.change({ typed });
    if (box.value === typed) box.value = "";
  });
}

/** What happens and is said, and whether another picture stands before the drawing. */
function script(staging) {
  const [words, notice] = [h("p.stage-script.quiet", { dir: "auto" }), h("p.notice.small")];
  staging.watch(() => {
    const { items } = staging.doc;
    const { fields, children, slots } = items.get(staging.id);
    const lines = (children.items ?? []).map((id) => items.get(id)?.fields).filter((line) => line?.text);
    words.textContent = [fields.description, ...lines.map(({ character, text }) => (character ? `${character}: ${text}` : text))].filter(Boolean).join("\n");
    const { take, pinned } = slots[staging.stored.slot] ?? {};
    notice.hidden = !take || (take.placeholder && !pinned);
    notice.textContent = "Another picture is in use here, and stands before this drawing.";
  });
  return [notice, words];
}
