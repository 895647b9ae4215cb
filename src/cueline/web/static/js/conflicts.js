// Values that lost to an import or a peer, and the way to get them back.
import { call, get, post } from "./api.js";
import { dialog } from "./dialogs.js";
import { h, list } from "./dom.js";
import { coalesced } from "./events.js";
import { ago, capitalised, counted } from "./format.js";
import { button } from "./icons.js";
import { addressOf } from "./place.js";

const STRUCTURAL = {
  "@place": () => ["It was moved here.", "It stands elsewhere."],
  "@deleted": (lost) => (lost ? ["It was deleted.", "It is kept."] : ["It was edited.", "It is deleted."]),
};

/** A button that shows only while the document has conflicts. */
export function conflictsButton(doc) {
  const rows = h(".stack");
  let opened;
  const element = button("Conflicts", () => (opened = dialog("Conflicts", rows)), { glyph: "warning", look: "conflicts" });
  element.hidden = true;
  const refresh = coalesced(async () => {
    const { results, next } = await get("/api/conflicts", { document: doc.name, limit: 100 });
    element.hidden = !results.length;
    element.lastChild.textContent = next ? "Over 100 conflicts" : counted(results.length, "conflict");
    list(rows, results, "id", ".conflict.panel.stack", row);
    if (!results.length) opened?.close();
  }, 100);
  refresh();
  return doc.listen(element, ({ type }) => (["conflicts", "open", "reset"].includes(type) || (opened?.open && type === "edited")) && refresh());
}

function row({ id, document: name, item, item_kind: kind, field, lost, current, lost_to: winner, at }) {
  const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? "")).replace(/^("")?$/, "(nothing)");
  const [before, now] = STRUCTURAL[field]?.(lost) ?? [lost, current].map(shown);
  const subject = field in STRUCTURAL ? kind : `${kind} ${field.replace("@", "")}`;
  return [
    h("p", {}, h("a", { href: addressOf(name, item), onclick: ({ target }) => target.closest("dialog").close() }, h("b", {}, capitalised(subject))), h("span.quiet", {}, ` lost to ${winner}, ${ago(at)}`)),
    h(".form", {}, [["Lost", before], ["Now", now]].map(([label, text]) => h(".labelled", {}, h("span", {}, label), h("p.words", {}, text)))),
    h(
      ".actions",
      {},
      button("Dismiss", () => call("DELETE", `/api/conflicts/${id}`), { look: "plain" }),
      button("Restore", () => post(`/api/conflicts/${id}/restore`)),
    ),
  ];
}
