// The documents of the workspace.
import { call, get, getAll, mediaUrl, path, post } from "../api.js";
import { askName, menuButton } from "../dialogs.js";
import { fill, h, list } from "../dom.js";
import { keepFresh } from "../events.js";
import { acceptDrops, chooseFiles } from "../files.js";
import { ago, counted } from "../format.js";
import { nameEntries } from "../history/menu.js";
import { button, icon } from "../icons.js";
import { bringIn } from "../import-outcomes.js";
import { queueProgress } from "../queue-progress.js";
import { toast } from "../toasts.js";

const [documents, welcome, hint, deleted, actions] = ["documents", "welcome", "hint", "deleted", "actions"].map((id) => document.getElementById(id));
const [firstSteps, examples] = ["first-steps", "examples"].map((id) => document.getElementById(id));
const { blank, cards } = JSON.parse(documents.dataset.kinds);
const pageOf = (name) => path`/documents/${name}`;
const restore = (name) => post(path`/api/documents/${name}/restore`);

async function refresh() {
  const [living, gone] = await Promise.all([false, true].map((each) => getAll("/api/documents", { deleted: each })));
  list(documents, living.toSorted((one, other) => other.edited_at - one.edited_at), "name", "article.document", card);
  list(deleted.lastElementChild, gone, "name", ".row", ({ name }) => [h("span", {}, name), button("Restore", () => restore(name))]);
  documents.hidden = hint.hidden = !living.length;
  deleted.hidden = !gone.length;
  if (!living.length) list(examples, await get("/api/examples"), "file", "article.example.panel", example);
  welcome.hidden = firstSteps.hidden = living.length > 0;
}

function example({ file, title, about, icon: glyph }) {
  const open = async () => bringIn([new File([await (await fetch(path`/api/examples/${file}`)).blob()], file)]);
  const opener = button("Open", open);
  opener.ariaLabel = `Open ${title}`;
  return [icon(glyph), h(".grow", {}, h("h3", {}, title), h("p.quiet", {}, about)), opener];
}

function card({ name, kind, title, thumbnail, counts, progress, edited_at: editedAt }) {
  const { badge = kind, icon: glyph = "picture", renames = true } = cards[kind] ?? {};
  const picture = thumbnail ? h("img", { src: mediaUrl(thumbnail, 640), alt: "", loading: "lazy" }) : icon(glyph);
  const size = Object.entries(counts).slice(0, 2).map(([each, count]) => counted(count, each));
  const menu = menuButton(`Actions for ${name}`, () => [...(renames ? nameEntries(name) : []), { label: "Delete", glyph: "trash", run: () => remove(name) }]);
  return [
    h(".thumbnail", {}, picture, h("span.badge", {}, badge)),
    h(".row", {}, h("h2.grow.clipped", {}, h("a", { href: pageOf(name), title: name }, title || name)), menu),
    // A copy has its original's title, and a rename leaves the title alone.
    title && title !== name && h("p.name.small.clipped", {}, name),
    h("p.quiet.small", {}, [...size, ago(editedAt)].join(" · ")),
    progress.waiting + progress.running > 0 && queueProgress(progress),
  ];
}

async function remove(name) {
  await call("DELETE", path`/api/documents/${name}`);
  toast(`${name} deleted.`, { action: { label: "Undo", run: () => restore(name) } });
}

async function startBlank() {
  const kind = h("select", {}, blank.map(([value, label]) => h("option", { value }, label)));
  await askName("Start blank", h("label.labelled", {}, h("span", {}, "Kind"), kind), "Create", async (name) => {
    await post("/api/documents", { name, kind: kind.value });
    location.assign(pageOf(name));
  });
}

fill(
  actions,
  button("Start blank", startBlank, { glyph: "add" }),
  button("Import a script", () => chooseFiles(bringIn, { multiple: true }), { glyph: "upload", look: "primary" }),
);
acceptDrops(document.documentElement, bringIn);
keepFresh(refresh, (event) => event.document, 800);
