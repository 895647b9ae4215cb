// Shows what a new draft would take away, before it does.
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { capitalised, counted } from "./format.js";
import { button } from "./icons.js";
import { workView } from "./unplaced.js";

const MOST_SHOWN = 30;

export const costsWork = ({ unplaced, conflicts }) => unplaced.length + conflicts.length > 0;

/** Resolves to whether the person goes ahead. `summary` says what the dry run would change. */
export function previewImport(report, summary) {
  const { name, unplaced, conflicts, captions } = report;
  const overwritten = conflicts.filter(({ field }) => !field.startsWith("@deleted"));
  const edit = ({ item, field, lost }) =>
    h("li", {}, h("b", {}, capitalised(field.replace(/^@(pin\.)?/, ""))), ` of “${captions[item] || name}”`, typeof lost === "string" && `: ${lost}`);
  const more = (all) => all.length > MOST_SHOWN && h("p.quiet", {}, `And ${all.length - MOST_SHOWN} more.`);
  return new Promise((resolve) => {
    const element = dialog(`Update “${name}”?`, [
      h("p.words", {}, summary),
      unplaced.length > 0 && [
        h("p", {}, `The new draft has no place for the work on ${counted(unplaced.length, "item")}. It will wait in a tray, from which you can drag it onto another.`),
        h(".stack.work-list", {}, unplaced.slice(0, MOST_SHOWN).map((work) => h(".work-handle", {}, workView(work)))),
        more(unplaced),
      ],
      overwritten.length > 0 && [
        h("p", {}, `It overwrites ${counted(overwritten.length, "edit")}, which can be restored from Conflicts.`),
        h("ul.words", {}, overwritten.slice(0, MOST_SHOWN).map(edit)),
        more(overwritten),
      ],
      h(".actions", {}, button("Cancel", () => element.close()), button("Update", () => element.close("yes"), { look: "primary" })),
    ]);
    element.addEventListener("close", () => resolve(element.returnValue === "yes"));
  });
}
