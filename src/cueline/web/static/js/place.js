// Going to an item of a long document, and keeping the place in the address.
import { path } from "./api.js";
import { attempt } from "./toasts.js";

const DESCENDANTS = 120;
const HOLD_MILLISECONDS = 4000;
const REST_MILLISECONDS = 150;
const main = document.getElementById("main");
const shellOf = (id) => main.querySelector(`[data-id="${CSS.escape(id)}"]`);
let holding = new AbortController();

export const addressOf = (name, item) => `${path`/documents/${name}`}#${encodeURIComponent(item)}`;

/** Where the toolbar ends. */
export const topEdge = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

/** Resolves to the item's element, if the page has one. */
export async function goTo(doc, id, block = "start") {
  holding.abort();
  const { signal } = (holding = new AbortController());
  let top = id;
  for (let each = id; each; each = doc.items.get(each).parent) {
    if (!doc.items.has(each)) await doc.load([each]);
    if (!doc.items.has(each)) return null;
    top = each;
  }
  await doc.load([top], DESCENDANTS);
  const shell = shellOf(id);
  if (shell && !signal.aborted) hold(shell, block, holding);
  return shell;
}

/** What is around it takes its true height only as it loads, which would push it off the screen. */
function hold(shell, block, ended) {
  const observer = new ResizeObserver(() => shell.scrollIntoView({ block }));
  observer.observe(main);
  ended.signal.addEventListener("abort", () => observer.disconnect());
  setTimeout(() => ended.abort(), HOLD_MILLISECONDS);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => ended.abort(), { signal: ended.signal, passive: true });
}

export function keepPlace(doc) {
  const named = () => new URLSearchParams(`id=${location.hash.slice(1)}`).get("id");
  const follow = () => named() && attempt(() => goTo(doc, named()));
  let timer;

  function remember() {
    const edge = topEdge() - 2;
    const first = scrollY > edge && [...main.querySelectorAll("[data-id]")].find((each) => each.getBoundingClientRect().top >= edge);
    history.replaceState(null, "", first ? addressOf(doc.name, first.item) : location.pathname);
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", follow);
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(remember, REST_MILLISECONDS);
  });
  follow();
}
