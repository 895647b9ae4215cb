// Searches the whole board, most of which is not in the page.
import { get } from "/static/js/api.js";
import { fill, h } from "/static/js/dom.js";
import { coalesced } from "/static/js/events.js";
import { capitalised } from "/static/js/format.js";
import { goTo } from "/static/js/place.js";
import { attempt } from "/static/js/toasts.js";

const MOST_SHOWN = 200;

/** The box and the list of its matches. Enter goes to the next match. */
export function searchBox(doc, leave, showSearching) {
  const matches = h(".matches", { hidden: true });
  let searched = "";

  async function search() {
    const query = box.value.trim();
    if (query === searched) return;
    const { total, results } = query ? await get(`${doc.url}/search`, { q: query, limit: MOST_SHOWN }) : { total: 0, results: [] };
    if (query !== box.value.trim() || query === searched) return;
    searched = query;
    matches.hidden = !query;
    showSearching(Boolean(query));
    fill(matches, h("p.quiet.small", { role: "status" }, tally(total)), results.map(row));
  }

  function row({ item, place, field, excerpt }) {
    const onclick = ({ currentTarget }) => {
      matches.querySelector("[aria-current]")?.removeAttribute("aria-current");
      currentTarget.ariaCurrent = "location";
      leave();
      attempt(() => point(doc, item, field));
    };
    return h("button.plain", { onclick }, h("b", {}, capitalised(place)), h("span", {}, excerpt));
  }

  async function next() {
    await search();
    const match = matches.querySelector("[aria-current] + button") ?? matches.querySelector("button");
    match?.scrollIntoView({ block: "nearest" });
    match?.click();
  }

  const onkeydown = (event) => event.key === "Enter" && attempt(next);
  const box = h("input", { type: "search", ariaLabel: "Search the board", placeholder: "Search the board", maxLength: 200, oninput: coalesced(search, 200), onkeydown });
  return [box, doc.listen(matches, ({ type }) => type === "edited" && (searched = null))];
}

function tally(total) {
  if (total > MOST_SHOWN) return `The first ${MOST_SHOWN} of ${total.toLocaleString()} matches`;
  return total === 1 ? "1 match" : `${total || "No"} matches`;
}

async function point(doc, item, field) {
  const shell = await goTo(doc, item, doc.root.children.items.includes(item) ? "start" : "center");
  document.querySelector(".found")?.classList.remove("found");
  (shell?.querySelector(`[data-field="${field}"]`) ?? shell)?.classList.add("found");
}
