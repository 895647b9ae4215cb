// What changed between two states: the words struck and added, and the takes side by side.
import { mediaUrl } from "../api.js";
import { h } from "../dom.js";
import { capitalised } from "../format.js";
import { button } from "../icons.js";

const SHOWN_AT_ONCE = 60;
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

/** The words at either end that are the same stay plain. */
function redline(before, after) {
  const [old, now] = [before, after].map((text) => text.split(/(?<=\s)|(?=\s)/));
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head += 1;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail += 1;
  const [struck, added] = [old, now].map((words) => words.slice(head, words.length - tail).join(""));
  return [old.slice(0, head).join(""), struck && h("del", {}, struck), added && h("ins", {}, added), old.slice(old.length - tail).join("")];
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
