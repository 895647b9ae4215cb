// The list of scenes beside the board.
import { get } from "../api.js";
import { arrange, h } from "../dom.js";
import { coalesced } from "../events.js";
import { isSweeping, ROOT } from "../live-document.js";

export function outline(doc) {
  const element = h("nav.outline", { ariaLabel: "Scenes" });
  const links = new Map();
  const label = (link, { fields }) => (link.textContent = link.title = fields.heading || "Untitled scene");

  function linkTo(id) {
    if (links.get(id)?.isConnected) return links.get(id);
    const onclick = () => document.querySelector(`[data-id="${CSS.escape(id)}"]`).scrollIntoView();
    const link = h("button.plain", { onclick });
    links.set(id, link);
    return doc.watch(id, link, (scene) => label(link, scene));
  }

  // Scenes that have never been on screen are known by their headings alone.
  const readHeadings = coalesced(async () => {
    for (const scene of await get(`${doc.url}/outline`)) if (links.has(scene.id)) label(links.get(scene.id), scene);
  }, 500);

  doc.watch(ROOT, element, ({ children }) => arrange(element, children.items.map(linkTo)));
  readHeadings();
  return doc.listen(element, (event) => isSweeping(event) && readHeadings());
}
