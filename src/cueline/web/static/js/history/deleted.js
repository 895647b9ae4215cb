// What has been deleted from a document, and the way to get it back.
import { get } from "../api.js";
import { dialog } from "../dialogs.js";
import { h, list } from "../dom.js";
import { ago, capitalised, counted } from "../format.js";
import { button } from "../icons.js";
import { reveal } from "../item-list.js";

export async function openDeleted(doc) {
  const [rows, none] = [h(".stack"), h("p.quiet", {}, "Nothing has been deleted.")];

  async function refresh() {
    const found = await get(`${doc.url}/deleted`);
    list(rows, found, "item", ".row.deleted-item", row);
    none.hidden = found.length > 0;
    return found;
  }

  async function restore(item) {
    await doc.edit({ op: "restore", item });
    if (!(await refresh()).length) opened.close();
    reveal(item);
  }

  function row({ item, kind, excerpt, holds, at }) {
    const facts = [capitalised(kind), holds > 0 && `with ${counted(holds, "item")}`, ago(at)].filter(Boolean).join(" · ");
    const words = h(".grow", {}, h("p.clipped", { dir: "auto" }, excerpt || `An empty ${kind}`), h("p.quiet.small", {}, facts));
    return [words, button("Restore", () => restore(item))];
  }

  await refresh();
  const opened = dialog("Deleted items", [none, rows]);
}
