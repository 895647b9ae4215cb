// The tray of work whose item a new draft no longer has. A card is dragged, or sent, onto another item.
import { call, get, mediaUrl, path, post } from "./api.js";
import { h, list } from "./dom.js";
import { coalesced } from "./events.js";
import { capitalised } from "./format.js";
import { button, icon } from "./icons.js";
import { attempt, toast } from "./toasts.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
const DRAG_PIXELS = 6;
const SCROLL_EDGE = 60;

/** What a card, or a row of a preview, shows of one item's work. */
export function workView({ kind, caption, within, fields, takes }) {
  const picture = Object.values(takes).find((take) => take.media_type.startsWith("image/"));
  const typed = Object.entries(fields).map(([name, value]) => (typeof value === "object" ? name : `${name}: ${value}`));
  const held = capitalised([...Object.keys(takes), ...typed].join(" · "));
  return [
    h(".work-picture", {}, picture ? h("img", { src: mediaUrl(picture.sha256, 320), alt: "", draggable: false }) : icon("edit")),
    h(
      ".work-words",
      { title: [caption, within, held].filter(Boolean).join("\n") },
      h("b.clipped", {}, caption || capitalised(kind)),
      h("span.clipped.small", {}, held),
      within && h("span.clipped.small.quiet", {}, within),
    ),
  ];
}

/** It shows only while there is such work. */
export function unplacedTray(doc) {
  const [cards, title, hint] = [h(".cards"), h("b"), h("span.quiet.small.hint", { role: "status" })];
  const tray = h("details.tray", { open: true, hidden: true, ariaLabel: "Unplaced work" }, h("summary", {}, title, hint), cards);
  const rest = () => (hint.textContent = "The new draft has no place for this work. Drag it where it belongs.");
  const url = (work) => doc.url + path`/unplaced/${work.id}`;
  let choosing = new AbortController();

  /** Until it ends, the item under `aim` is outlined, and `finish` puts the work on it. */
  function choose(work, card) {
    choosing.abort();
    const { signal } = (choosing = new AbortController());
    const ended = choosing;
    const on = (type, listener) => addEventListener(type, listener, { signal, capture: true });
    let target = null;
    const aim = (found) => {
      target?.element.classList.remove("receiving");
      target = found;
      target?.element.classList.add("receiving");
      const how = target?.isHolder ? `It comes back as a ${work.kind} of its own, here.` : `Choose the ${work.kind} that it belongs to.`;
      hint.textContent = how;
    };
    const finish = () => {
      const onto = target?.id;
      ended.abort();
      if (onto) attempt(() => post(`${url(work)}/place`, { onto }).then(() => toast(`Placed the work of “${work.caption}”.`)));
    };
    card.classList.add("chosen");
    signal.addEventListener("abort", () => {
      aim(null);
      card.classList.remove("chosen");
      rest();
    });
    on("keydown", (event) => event.key === "Escape" && ended.abort());
    aim(null);
    return { on, aim, finish, signal, aimed: () => target };
  }

  function drag(work, card, start) {
    const choice = choose(work, card);
    const ghost = h(".work-ghost", {}, workView(work)[0]);
    let pointer = start;
    const follow = () => choice.aim(targetAt(doc, work, document.elementFromPoint(pointer.clientX, pointer.clientY)));
    function scroll() {
      if (choice.signal.aborted) return ghost.remove();
      const [y, top, bottom] = [pointer.clientY, document.getElementById("toolbar").getBoundingClientRect().bottom, tray.offsetTop];
      const beyond = Math.min(y - top - SCROLL_EDGE / 2, 0) + (y < bottom ? Math.max(y - bottom + SCROLL_EDGE, 0) : 0);
      if (beyond && ghost.isConnected) {
        scrollBy(0, beyond / 4);
        follow();
      }
      requestAnimationFrame(scroll);
    }
    choice.on("pointermove", (event) => {
      pointer = event;
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < DRAG_PIXELS) return;
      if (!ghost.isConnected) document.body.append(ghost);
      ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
      follow();
    });
    choice.on("pointerup", choice.finish);
    choice.on("pointercancel", () => choosing.abort());
    scroll();
  }

  /** For a finger or a keyboard: the next tap chooses, or the arrow keys and Enter. */
  function send(work, card) {
    if (card.classList.contains("chosen")) return choosing.abort();
    const choice = choose(work, card);
    const swallow = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    choice.on("pointermove", (event) => choice.aim(targetAt(doc, work, event.target)));
    for (const type of ["pointerdown", "mousedown"]) choice.on(type, (event) => targetAt(doc, work, event.target) && swallow(event));
    choice.on("click", (event) => {
      if (!targetAt(doc, work, event.target)) return;
      swallow(event);
      choice.aim(targetAt(doc, work, event.target));
      choice.finish();
    });
    choice.on("keydown", (event) => {
      if (event.key === "Enter" && choice.aimed()) choice.finish();
      else if (event.key in STEPS) choice.aim(nextTarget(doc, work, choice.aimed(), STEPS[event.key]));
      else return;
      swallow(event);
    });
  }

  function card(work) {
    const own = (event) => event.target.closest(".work");
    const onpointerdown = (event) => event.button === 0 && drag(work, own(event), event);
    const place = button("Place", () => send(work, place.closest(".work")));
    const dismiss = button("Dismiss", () => call("DELETE", url(work)), { glyph: "close", look: "icon" });
    return [h(".work-handle", { onpointerdown }, workView(work)), place, dismiss];
  }

  const refresh = coalesced(async () => {
    const found = doc.root.deleted ? [] : await get(`${doc.url}/unplaced`);
    tray.hidden = !found.length;
    title.textContent = `Unplaced work (${found.length})`;
    list(cards, found, "id", ".work", card);
  }, 400, 50);
  // Only a deletion fills the tray, so typing in a document that has none costs nothing.
  const mayMatter = ({ type, items = [] }) =>
    ["open", "reset"].includes(type) || (type === "edited" && (!tray.hidden || items.length > 1 || !doc.shown.has(items[0]) || !isTyped()));
  new ResizeObserver(() => document.documentElement.style.setProperty("--tray", `${tray.offsetHeight}px`)).observe(tray);
  document.body.append(tray);
  rest();
  refresh();
  return doc.listen(tray, (event) => mayMatter(event) && refresh());
}

const isTyped = () => document.activeElement.matches("input, textarea");

/** The innermost item around an element that is of the work's kind, or else that could hold one. */
function targetAt(doc, work, inside) {
  const { parents } = doc.kind.items[work.kind];
  for (let element = inside?.closest("#main *"); element; element = element.parentElement) {
    const id = element.dataset.id ?? element.dataset.art;
    const kind = id && doc.items.get(id)?.kind;
    if (kind === work.kind || parents.includes(kind)) return { element, id, isHolder: kind !== work.kind };
  }
  return null;
}

function nextTarget(doc, work, from, step) {
  const shells = [...document.querySelectorAll("#main [data-id]")].filter(({ item }) => doc.items.get(item)?.kind === work.kind);
  const at = shells.findIndex(({ item }) => item === from?.id);
  const element = at < 0 ? shells.find((each) => each.getBoundingClientRect().top > 0) : (shells[at + step] ?? shells[at]);
  element?.scrollIntoView({ block: "center" });
  return element ? { element, id: element.item } : null;
}
