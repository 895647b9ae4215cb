// What failed, and what rendering skipped, each with the way to it.
import { get } from "./api.js";
import { dialog } from "./dialogs.js";
import { h, redraw } from "./dom.js";
import { coalesced } from "./events.js";
import { capitalised, counted } from "./format.js";
import { button } from "./icons.js";
import { addressOf } from "./place.js";
import { postSpending } from "./spending.js";

const CHANGES_FAILURES = ["open", "reset", "failed", "expired", "asked", "edited"];

/** A button that shows only while some slot has failed. */
export function failuresButton(doc) {
  const rows = h(".stack");
  let [opened, failures] = [null, { total: 0, results: [] }];

  async function retry() {
    for (const name of new Set(failures.results.map((each) => each.document))) await postSpending("/api/renders/retry", { prefix: encodeURIComponent(name) });
  }

  const open = () => (opened = dialog("Failed renders", [rows, h(".actions", {}, button("Try again", retry, { glyph: "retry", look: "primary" }))]));
  const element = button("Failed", open, { glyph: "warning", look: "failures" });
  const refresh = coalesced(async () => {
    failures = await get(`${doc.url}/failures`);
    element.hidden = !failures.total;
    element.lastChild.textContent = `${failures.total.toLocaleString()} failed`;
    redraw(rows, failures, () => troubleRows(doc, failures));
    if (!failures.total) opened?.close();
  }, 600, 20);
  element.hidden = true;
  refresh();
  return doc.listen(element, ({ type }) => CHANGES_FAILURES.includes(type) && (type !== "edited" || failures.total) && refresh());
}

export function openSkipped(doc, skipped) {
  const why = "You picked or uploaded these, and their items have changed since. Keep each, or render it anew, on its card.";
  dialog("Skipped", [h("p.quiet", {}, why), troubleRows(doc, skipped)]);
}

function troubleRows(doc, { total, results }) {
  const onclick = ({ target }) => target.closest("dialog").close();
  const row = ({ document: name, item, slot, place, reason }) => {
    const label = `${capitalised(place)}${name === doc.name ? "" : ` in ${name}`}: ${slot}`;
    return h("div", {}, h("a", { href: addressOf(name, item), onclick }, label), reason && h("p.quiet.words", {}, capitalised(reason)));
  };
  return [results.map(row), total > results.length && h("p.quiet", {}, `And ${counted(total - results.length, "other")}.`)];
}
