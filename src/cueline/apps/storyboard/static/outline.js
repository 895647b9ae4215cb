// The list of scenes beside the board, which a search replaces with its matches.
import { get } from "/static/js/api.js";
import { dialog } from "/static/js/dialogs.js";
import { arrange, h } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { isSweeping, ROOT } from "/static/js/live-document.js";
import { goTo, topEdge } from "/static/js/place.js";
import { attempt } from "/static/js/toasts.js";
import { searchBox } from "./search.js";

/** `leave()` is called before the board moves. */
export function finder(doc, leave = () => {}) {
  const scenes = outline(doc, leave);
  return h("aside.finder", {}, ...searchBox(doc, leave, (isSearching) => (scenes.hidden = isSearching)), scenes);
}

/** For a screen with no room beside the board. */
export function openFinder(doc) {
  const element = dialog("Scenes and search", finder(doc, () => element.close()));
  return element;
}

function outline(doc, leave) {
  const element = h("nav.outline", { ariaLabel: "Scenes" });
  const links = new Map();

  function label(link, { fields }) {
    link.textContent = link.title = fields.heading || "Untitled scene";
    link.dataset.number = fields.number ?? fields.locked_number ?? "";
  }

  function linkTo(id) {
    if (links.get(id)?.isConnected) return links.get(id);
    const onclick = () => {
      leave();
      attempt(() => goTo(doc, id));
    };
    const link = h("button.plain", { onclick });
    links.set(id, link);
    return doc.watch(id, link, (scene) => label(link, scene));
  }

  // Scenes that have never been on screen are known by their headings alone.
  const readHeadings = coalesced(async () => {
    for (const scene of await get(`${doc.url}/outline`)) if (links.has(scene.id)) label(links.get(scene.id), scene);
  }, 500);

  const markCurrent = coalesced(() => {
    if (!element.isConnected) return removeEventListener("scroll", markCurrent);
    const edge = topEdge() + 60;
    const link = links.get([...document.querySelectorAll(".scene")].find((each) => each.getBoundingClientRect().bottom > edge)?.item);
    if (!link || link.ariaCurrent) return;
    element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.ariaCurrent = "location";
    const offset = link.offsetTop - element.scrollTop;
    if (offset < 0 || offset > element.clientHeight - link.offsetHeight) element.scrollTop = link.offsetTop - element.clientHeight / 2;
  }, 100);

  doc.watch(ROOT, element, ({ children }) => arrange(element, children.items.map(linkTo)));
  readHeadings();
  addEventListener("scroll", markCurrent);
  requestAnimationFrame(markCurrent);
  return doc.listen(element, (event) => isSweeping(event) && readHeadings());
}
