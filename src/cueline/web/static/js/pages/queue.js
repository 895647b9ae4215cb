// What runs, what waits and why, and what became of each render.
import { get, path, post } from "../api.js";
import { ask } from "../dialogs.js";
import { fill, h, list, redraw } from "../dom.js";
import { keepFresh } from "../events.js";
import { capitalised, counted, timeOfDay } from "../format.js";
import { button } from "../icons.js";
import { addressOf } from "../place.js";
import { queueProgress } from "../queue-progress.js";
import { postSpending } from "../spending.js";
import { toast } from "../toasts.js";

const FILTERS = { All: null, Waiting: "waiting", Failed: "failed", Done: "done", Cancelled: "cancelled" };
const [renders, none, filters, pages, progress, actions] = ["renders", "none", "filters", "pages", "progress", "actions"].map((id) => document.getElementById(id));
const name = new URLSearchParams(location.search).get("document");
const prefix = name ? encodeURIComponent(name) : "";
const cancelAll = button("Cancel all", cancelShown);
const retryAll = button("Retry all failed", () => act("retry", prefix), { glyph: "retry" });
const readCounts = () => get(name ? path`/api/documents/${name}/progress` : "/api/renders/progress");
const cancellable = ({ waiting, running }) => (state === null ? waiting + running : state === "waiting" ? waiting : 0);
let [state, cursors] = [null, []];

async function refresh() {
  const query = { prefix, ...(state && { state }), ...(cursors.length && { after: cursors.at(-1) }) };
  // What runs was asked for earliest, so it is brought to the top.
  const [running, page, counts, failures] = await Promise.all([
    state || cursors.length ? { results: [] } : get("/api/renders", { prefix, state: "running" }),
    get(state === "failed" ? "/api/renders/failures" : "/api/renders", query),
    readCounts(),
    get("/api/renders/failures", { prefix, limit: 500 }),
  ]);
  const shown = [...new Map([...running.results, ...page.results].map((render) => [render.id, render])).values()];
  const stillFailed = new Set(failures.results.map(({ id }) => id));
  list(renders, shown.map((render) => ({ ...render, canRetry: state === "failed" || stillFailed.has(render.id) })), "id", "details.render", row);
  [renders.hidden, none.hidden] = [!shown.length, shown.length > 0];
  cancelAll.disabled = !cancellable(counts);
  retryAll.disabled = !stillFailed.size;
  redraw(progress, counts, () => counts.waiting + counts.running > 0 && queueProgress(counts));
  redraw(pages, [cursors, page.next], () => [
    cursors.length > 0 && button("Newer", () => show(state, cursors.slice(0, -1))),
    page.next && button("Older", () => show(state, [...cursors, page.next])),
  ]);
}

function row(render) {
  const isUnfinished = render.ended_at === null;
  const action = isUnfinished ? "cancel" : render.canRetry && "retry";
  const summary = h(
    "summary",
    {},
    h(`span.badge.${render.state}`, {}, capitalised(render.state)),
    h(
      "span.what",
      {},
      h("span.clipped", {}, h("b", {}, capitalised(render.slot)), " ", render.excerpt),
      h("span.quiet.small.clipped", {}, `${render.document} · ${render.place}`),
    ),
    h("span.why", {}, render.explanation),
    action ? button(capitalised(action), () => act(action, render.owner)) : h("span.quiet.small", {}, timeOfDay(render.ended_at)),
  );
  const steps = [
    [render.asked_at, `Asked for, with urgency “${render.urgency}”${render.model ? `, of ${render.model}` : ""}`],
    ...render.history.map(({ at, outcome, cause }) => [at, capitalised(outcome) + (cause ? `: ${cause}` : "")]),
    !isUnfinished && [render.ended_at, `Ended as ${render.state}, with ${counted(render.attempts, "attempt")} spent`],
  ];
  const history = steps.filter(Boolean).map(([at, text]) => h("li", {}, h("span.quiet", {}, timeOfDay(at)), text));
  return [summary, h("ol.history", {}, history, h("li", {}, h("a", { href: addressOf(render.document, render.item) }, `Open ${render.document}`)))];
}

async function act(action, selected) {
  const { owners } = (await postSpending(`/api/renders/${action}`, { prefix: selected })) ?? {};
  if (owners) toast(`${action === "cancel" ? "Cancelled" : "Asked again for"} ${counted(owners.length, "render")}.`);
}

async function cancelShown() {
  const count = counted(cancellable(await readCounts()), state ? "waiting render" : "unfinished render");
  const question = `This cancels ${count} of ${name ?? "all documents"}. Finished takes are kept.`;
  if (!(await ask("Cancel these renders?", question, [`Cancel ${count}`], "Keep them"))) return;
  const { owners } = await post("/api/renders/cancel", { prefix, running: state === null });
  toast(`Cancelled ${counted(owners.length, "render")}.`);
}

function show(newState, newCursors) {
  [state, cursors] = [newState, newCursors];
  for (const each of filters.children) each.ariaPressed = FILTERS[each.textContent] === state;
  again();
}

const again = keepFresh(refresh, (event) => event.type !== "edited");
if (name) document.querySelector("h1").append(h("span.quiet", {}, ` for ${name}`));
fill(filters, Object.entries(FILTERS).map(([label, each]) => button(label, () => show(each, []), { look: "plain" })));
fill(actions, retryAll, cancelAll);
show(null, []);
