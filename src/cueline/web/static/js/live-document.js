// The part of a document that a page has looked at, kept up to date.
// The work for each event depends on what is on screen, and not on the size of the document.
import { get, path, post } from "./api.js";
import { coalesced, follow } from "./events.js";

export const ROOT = "";
const IDS_PER_REQUEST = 60;
const DESCENDANTS_PER_REQUEST = 120;
const MANY_ITEMS = 200;

/** After such an event, as after an import, only what is on screen is read again. */
export const isSweeping = ({ type, items }) => type === "reset" || (type === "edited" && items.length > MANY_ITEMS);

export class LiveDocument {
  /** Items by id, as `GET …/items` gives them. */
  items = new Map();
  /** The ids of the items that are on screen. */
  shown = new Set();
  #listedIn = new Map();
  #watchers = new Map();
  #listeners = new Set();
  #newest = 0;
  #touched = new Set();
  #missing = new Set();

  static async open(name, kind) {
    const doc = new LiveDocument(name);
    [doc.kind] = await Promise.all([get(path`/api/kinds/${kind}`), doc.load([ROOT])]);
    follow((event) => doc.#hear(event), { document: name, after: doc.root.event });
    return doc;
  }

  constructor(name) {
    this.name = name;
    this.url = path`/api/documents/${name}`;
  }

  get root() {
    return this.items.get(ROOT);
  }

  spec(id) {
    return this.kind.items[this.items.get(id).kind];
  }

  /** The ids of an item and of those that are ordered with it. */
  siblings(id) {
    return this.items.get(this.items.get(id).parent).children[this.spec(id).group];
  }

  /** The id after this one, or null. */
  following(id) {
    const siblings = this.siblings(id);
    return siblings[siblings.indexOf(id) + 1] ?? null;
  }

  slotUrl(id, slot) {
    return this.url + path`/items/${id}/slots/${slot}`;
  }

  /** Call `show(item)` now if it is loaded, and on each change while `element` is in the page. */
  watch(id, element, show) {
    if (!this.#watchers.has(id)) this.#watchers.set(id, new Set());
    this.#watchers.get(id).add({ element, show });
    if (this.items.has(id)) show(this.items.get(id));
    return element;
  }

  /** Call `hear(event)` for each event while `element` is in the page. */
  listen(element, hear) {
    this.#listeners.add({ element, show: hear });
    return element;
  }

  /** Make these edits together, and show them. Returns where each landed. */
  async edit(...edits) {
    const { results } = await post(`${this.url}/edits`, { edits });
    // The edit has been made, and its event will show it if this cannot.
    await this.load(results.map(({ id }) => id)).catch(() => {});
    return results;
  }

  setShown(id, isShown) {
    if (!isShown) return void this.shown.delete(id);
    this.shown.add(id);
    if (this.#isBehind(id)) this.#missing.add(id);
    queueMicrotask(this.#loadMissing);
  }

  /** Read items again, and the lists that they have joined or left. */
  async load(ids, below = 0) {
    const read = await this.#read(ids, below);
    const lists = new Set(read.flatMap((item) => this.#listsChangedBy(item)));
    for (const item of read) lists.delete(item.id);
    this.#adopt([...read, ...(await this.#read([...lists], 0))]);
  }

  async #read(ids, below) {
    const requests = [];
    for (let start = 0; start < ids.length; start += IDS_PER_REQUEST) {
      const query = ids.slice(start, start + IDS_PER_REQUEST).map((id) => ["id", id]);
      requests.push(get(`${this.url}/items`, [...query, ["below", below]]));
    }
    const answers = await Promise.all(requests);
    return answers.flatMap(({ event, items }) => items.map((item) => ({ ...item, event })));
  }

  #listsChangedBy(item) {
    const old = this.items.get(item.id);
    const holder = this.#listedIn.get(item.id);
    const listedSince = this.items.get(holder)?.event >= item.event;
    const unmoved = old && ["parent", "rank", "deleted"].every((key) => old[key] === item[key]);
    return unmoved || listedSince ? [] : [holder, item.parent].filter((id) => this.items.has(id));
  }

  #adopt(read) {
    const changed = [];
    for (const item of read) {
      const old = this.items.get(item.id);
      if (old?.event > item.event) continue;
      this.items.set(item.id, item);
      for (const child of Object.values(item.children).flat()) this.#listedIn.set(child, item.id);
      if (!old || JSON.stringify({ ...old, event: item.event }) !== JSON.stringify(item)) changed.push(item);
    }
    // Taken first, since what is drawn now starts to watch, and has been shown already.
    const calls = changed.map((item) => [item, connected(this.#watchers.get(item.id))]);
    for (const [item, watchers] of calls) for (const { show } of watchers) show(item);
  }

  #isBehind(id) {
    return !(this.items.get(id)?.event >= this.#newest);
  }

  #hear(event) {
    if (event.type === "reset") for (const item of this.items.values()) item.event = -1;
    if (event.id || event.type === "reset") this.#newest = event.id ?? 0;
    const matters = (id) => event.type === "edited" || this.shown.has(id);
    for (const id of isSweeping(event) ? [ROOT] : (event.items ?? []).filter(matters)) this.#touched.add(id);
    if (event.type !== "progress") {
      this.#loadTouched();
      this.#loadShown();
    }
    for (const { show } of connected(this.#listeners)) show(event);
  }

  async #drain(ids, below) {
    const taken = [...ids];
    ids.clear();
    try {
      await this.load(taken, below);
    } catch (error) {
      for (const id of taken) ids.add(id);
      throw error;
    }
  }

  #loadTouched = coalesced(() => this.#drain(this.#touched, 0), 10);
  #loadMissing = coalesced(() => {
    for (const id of this.#missing) if (!this.shown.has(id) || !this.#isBehind(id)) this.#missing.delete(id);
    return this.#drain(this.#missing, DESCENDANTS_PER_REQUEST);
  }, 10);
  // Any event may change any slot: a new voice makes lines stale, and an engine ends waits.
  #loadShown = coalesced(async () => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    await this.load([...this.shown].filter((id) => this.#isBehind(id)));
  }, 500);
}

function connected(watchers = new Set()) {
  for (const watcher of watchers) if (!watcher.element.isConnected) watchers.delete(watcher);
  return [...watchers];
}
