// What changed between two states: the words struck and added, and the takes side by side.
import { mediaUrl } from "../api.js";
import { h } from "../dom.js";
import { capitalised } from "../format.js";
import { button } from "../icons.js";

const SHOWN_AT_ONCE = 60;
// Longer texts are shown whole, one after the other.
const MOST_WORD_PAIRS = 1_000_000;
const TONES = { added: "done", removed: "failed", moved: "running", changed: "stale" };

export function diffView(differences) {
  if (!differences.length) return h("p.quiet", {}, "There is no difference.");
  const rest = [...differences];
  const more = button("Show more", showMore);
  const element = h(".differences", {}, more);

  function showMore() {
    more.before(...rest.splice(0, SHOWN_AT_ONCE).map(difference));
    more.lastChild.textContent = `Show more (${rest.length.toLocaleString()} left)`;
    more.hidden = !rest.length;
  }

  showMore();
  return element;
}

function difference({ fate, where, was, fields, takes }) {
  const place = h("h3", {}, capitalised(where || "the document"));
  const heading = h(".row", {}, place, h(`span.badge.${TONES[fate]}`, {}, fate), was && h("span.quiet.small", {}, `from ${was}`));
  const isWhole = ["added", "removed"].includes(fate);
  const row = (name, content) => [h("dt", {}, capitalised(name)), h("dd", {}, content)];
  const texts = Object.entries(fields).map(([name, pair]) => row(name, h("p.words", { dir: "auto" }, redline(...pair.map(written)))));
  const media = Object.entries(takes).map(([slot, pair]) => row(slot, h(".sides", {}, sides(pair, isWhole))));
  return h("article.difference", {}, heading, h("dl", {}, texts, media));
}

const written = (value) => (typeof value === "string" ? value : value === null ? "" : JSON.stringify(value));

/** Words that both have, in the same order, stay plain. */
function redline(before, after) {
  const [old, now] = [before, after].map((text) => text.match(/\S+\s*|\s+/g) ?? []);
  const shared = old.length * now.length > MOST_WORD_PAIRS ? [] : sharedWords(old.map((word) => word.trim()), now.map((word) => word.trim()));
  let [i, j] = [0, 0];
  return [...shared, [old.length, now.length]].map(([oldAt, nowAt]) => {
    const [struck, added] = [old.slice(i, oldAt).join(""), now.slice(j, nowAt).join("")];
    [i, j] = [oldAt + 1, nowAt + 1];
    return [struck && h("del", {}, struck), added && h("ins", {}, added), now[nowAt]];
  });
}

/** The places in each list of a longest run of words that they have in common. */
function sharedWords(old, now) {
  const lengths = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i -= 1) {
    for (let j = now.length - 1; j >= 0; j -= 1) {
      lengths[i][j] = old[i] === now[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const places = [];
  for (let i = 0, j = 0; i < old.length && j < now.length; ) {
    if (old[i] === now[j]) places.push([i++, j++]);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i += 1;
    else j += 1;
  }
  return places;
}

function sides(pair, isWhole) {
  const side = (take, index) => (take || !isWhole) && h("figure", {}, shown(take), !isWhole && h("figcaption.quiet.small", {}, index ? "After" : "Before"));
  return pair.map(side);
}

function shown(take) {
  const family = take?.media_type.split("/")[0];
  if (family === "image") return h("img", { src: mediaUrl(take.sha256, 640), alt: "", loading: "lazy", width: take.width, height: take.height });
  if (family === "audio" || family === "video") return h(family, { src: mediaUrl(take.sha256), controls: true, preload: "none" });
  return take ? h("p.words", {}, take.text) : h("p.none.quiet", {}, "No take");
}
