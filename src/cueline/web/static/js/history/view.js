// A document's history: its entries and versions, what each changed, and the way back.
import { AUTHOR, call, get, path, post } from "../api.js";
import { askName, dialog } from "../dialogs.js";
import { fill, h, list } from "../dom.js";
import { coalesced } from "../events.js";
import { ago } from "../format.js";
import { button } from "../icons.js";
import { attempt } from "../toasts.js";
import { diffView } from "./diff.js";
import { step } from "./undo.js";

const ENTRIES_AT_ONCE = 50;
const LEADS = { undo: "Undid: ", redo: "Redid: " };
const UNDOABLE = ["edit", "import", "sync", "redo", "revert"];

export async function openHistory(doc) {
  let [loaded, chosen] = [[], null];
  const [versions, entries, detail] = [h("ol.entries"), h("ol.entries"), h(".detail.stack")];
  const versionsHeading = h("h3", {}, "Versions");
  const older = button("Show older", async () => draw([...loaded, ...(await page(loaded.at(-1).number))]), { look: "plain" });
  const naming = button("Name this version", nameVersion, { glyph: "flag" });
  const body = h(".history", {}, h(".stack.past", {}, naming, versionsHeading, versions, h("h3", {}, "Changes"), entries, older), detail);

  async function page(after) {
    const { results, next } = await get(`${doc.url}/history`, { limit: ENTRIES_AT_ONCE, ...(after && { after }) });
    if (after || loaded.length <= ENTRIES_AT_ONCE) older.hidden = next === null;
    return results;
  }

  function draw(all, named = versions.records) {
    [loaded, versions.records] = [all, named];
    const marked = (records) => records.map((entry) => ({ ...entry, isChosen: entry.number === chosen?.number }));
    list(entries, marked(loaded), "number", "li", (entry) => row(entry, choose));
    list(versions, marked(named), "number", "li", (entry) => row(entry, choose));
    versionsHeading.hidden = versions.hidden = !named.length;
  }

  async function refresh() {
    const [newest, named] = await Promise.all([page(), get(`${doc.url}/versions`)]);
    const joinsOn = newest.at(-1)?.number <= loaded[0]?.number;
    draw([...newest, ...loaded.filter(({ number }) => joinsOn && number < newest.at(-1).number)], named);
  }

  async function choose(entry, { quietly } = {}) {
    chosen = entry;
    draw(loaded);
    const back = () => body.classList.remove("reading");
    const content = await describe(doc, entry, { back, done: () => opened.close() });
    if (chosen !== entry) return;
    fill(detail, content).scrollTop = 0;
    body.classList.toggle("reading", !quietly);
  }

  async function nameVersion() {
    const intro = h("p.quiet", {}, "You can compare with a version, or go back to it, at any time.");
    if (await askName("Name this version", intro, "Save", (label) => post(`${doc.url}/versions`, { label }))) await refresh();
  }

  await refresh();
  const opened = dialog("History", body, { look: "wide" });
  const again = coalesced(refresh, 300);
  doc.listen(body, ({ type }) => ["edited", "history", "reset"].includes(type) && again());
  await choose(loaded[0], { quietly: true });
}

const sentence = ({ action, summary, label }) => label ?? (LEADS[action] ?? "") + summary;

function row(entry, choose) {
  const who = entry.author && (entry.author === AUTHOR ? "you" : "someone else");
  const facts = [ago(entry.at), who, entry.undone && entry.action !== "undo" && "undone"].filter(Boolean).join(" · ");
  const look = ["button.entry", entry.label && "version", entry.undone && "undone"].filter(Boolean).join(".");
  const properties = { type: "button", ariaPressed: entry.isChosen, onclick: () => attempt(() => choose(entry)) };
  return h(look, properties, h("span", {}, sentence(entry)), h("span.quiet.small", {}, facts));
}

/** A version is compared with the present. A change is shown by itself, or with all that followed. */
async function describe(doc, entry, { back, done }) {
  const point = `#${entry.number}`;
  const views = {
    "This change": () => get(`${doc.url}/history/${entry.number}/changes`),
    "Changes since": () => get(`${doc.url}/diff`, { old: point }),
  };
  const isMarker = ["start", "version", "rename"].includes(entry.action);
  const shown = h("div");
  const tabs = Object.keys(views).slice(isMarker ? 1 : 0).map((label) => button(label, () => show(label), { look: "plain" }));

  async function show(label) {
    fill(shown, diffView(await views[label]()));
    for (const tab of tabs) tab.ariaPressed = tab.textContent === label;
  }

  function leave(verb, body) {
    done();
    return step(doc, verb, body);
  }

  async function forget() {
    await call("DELETE", doc.url + path`/versions/${entry.label}`);
    forgetting.remove();
    back();
  }

  const forgetting = entry.label && button("Forget this name", forget, { look: "plain" });
  await show(tabs[0].textContent);
  return [
    button("All changes", back, { glyph: "earlier", look: "plain.back" }),
    h("div", {}, h("h3.words", {}, sentence(entry)), h("p.quiet.small", {}, new Date(entry.at * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }))),
    h(
      ".row",
      {},
      button(entry.label ? "Go back to this version" : "Go back to here", () => leave("revert", { to: point })),
      UNDOABLE.includes(entry.action) && !entry.undone && button("Undo only this", () => leave("undo", { entry: entry.number })),
      forgetting,
    ),
    h(".row.views", {}, tabs),
    shown,
  ];
}
