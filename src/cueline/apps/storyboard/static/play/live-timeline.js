// The server's timeline, kept up to date.
// A feature's takes a while to compute, so the scenes near a change are read first, and the whole later.
import { get } from "/static/js/api.js";
import { coalesced } from "/static/js/events.js";
import { cueAt, endOf, spliced } from "./cues.js";

const NEAR_SECONDS = 70;
const NEAR_SCENES = { least: 3, most: 30 };
const WHOLE_REST = { milliseconds: 2500, factor: 10 };
const CHANGES = ["edited", "done", "reset", "open"];

/** Some scenes' timeline. Their neighbours come too, since transitions and speech cross into them. */
export function readScenes(doc, ids) {
  const all = doc.root.children.items;
  const wanted = all.filter((_, index) => [-1, 0, 1].some((step) => ids.includes(all[index + step])));
  return get(`${doc.url}/timeline`, wanted.map((id) => ["scene", id]));
}

/** It sends `change` with each new `timeline`, which is only some scenes' until it `isWhole`. */
export class LiveTimeline extends EventTarget {
  timeline;
  isWhole = false;
  /** The playhead, which whoever plays it keeps. */
  time = 0;
  #part;
  #requests = 0;
  #wholeRequest = 0;
  #edited = new Set();
  #timer;
  #wholeRest = WHOLE_REST.milliseconds;
  #isClosed = false;

  /** With a `scene`, it opens as soon as that one's neighbourhood is known. */
  static async open(doc, scene) {
    const live = new LiveTimeline(doc);
    if (scene) await live.#readNear(scene);
    if (!live.timeline?.shots.length) await live.#readWhole();
    return live;
  }

  constructor(doc) {
    super();
    this.doc = doc;
  }

  /** Follow the document until the dialog closes. */
  followIn(dialog) {
    dialog.addEventListener("close", () => (this.#isClosed = true));
    this.doc.listen(dialog, ({ type, items = [] }) => {
      if (type === "edited") for (const id of items.length > NEAR_SCENES.most ? [null] : items) this.#edited.add(this.#sceneOf(id));
      if (CHANGES.includes(type)) this.refresh();
    });
    this.refresh();
  }

  /** Make edits, and resolve once the timeline shows them. */
  async edit(...edits) {
    await this.doc.edit(...edits);
    const [{ item, parent }] = edits;
    const scene = this.#sceneOf(item ?? parent);
    await (scene ? this.#readNear(scene) : this.#readWhole());
  }

  refresh = coalesced(async () => {
    const scenes = new Set([...this.#edited, this.#sceneNow]);
    this.#edited.clear();
    if (this.#isClosed) return;
    if (scenes.has(undefined) || scenes.size > NEAR_SCENES.least) return this.#readWhole();
    for (const scene of scenes) await this.#readNear(scene);
  }, 120, 2);

  get #sceneNow() {
    return cueAt(this.timeline.scenes, this.time)?.item;
  }

  /** The scene that an edit to a shot, a line or an effect stays near. Other edits, as to music, may reach anywhere. */
  #sceneOf(id) {
    const parent = this.doc.items.get(id)?.parent;
    return this.timeline.shots.find(({ item }) => item === id || item === parent)?.scene;
  }

  #near(scene) {
    const scenes = this.timeline?.scenes ?? [];
    const known = scenes.find(({ item }) => item === scene);
    const soon = known ? scenes.filter(({ start }) => known.start <= start && start < endOf(known) + NEAR_SECONDS).length : 0;
    const all = this.doc.root.children.items;
    const first = Math.max(all.indexOf(scene), 0);
    return all.slice(first, first + Math.min(Math.max(soon, NEAR_SCENES.least), NEAR_SCENES.most));
  }

  async #readNear(scene) {
    const ids = this.#near(scene);
    if (this.doc.root.children.items.length <= 2 * ids.length) return this.#readWhole();
    const request = ++this.#requests;
    const part = await readScenes(this.doc, ids);
    if (!this.#timer) this.#timer = setTimeout(this.#catchUp, this.#wholeRest);
    if (request < Math.max(this.#part?.request ?? 0, this.#wholeRequest)) return;
    this.#part = { request, part, ids };
    this.#show(this.isWhole ? spliced(this.timeline, part, ids) : part);
  }

  #catchUp = async () => {
    const before = this.#requests;
    // If the server is away, its stream says when it is back.
    if (!this.#isClosed) await this.#readWhole().catch(() => {});
    this.#timer = this.#requests > before + 1 ? setTimeout(this.#catchUp, this.#wholeRest) : undefined;
  };

  async #readWhole() {
    const [request, started] = [++this.#requests, performance.now()];
    const whole = await get(`${this.doc.url}/timeline`, { at: this.time });
    this.#wholeRest = Math.max(WHOLE_REST.milliseconds, WHOLE_REST.factor * (performance.now() - started));
    if (request < this.#wholeRequest) return;
    [this.#wholeRequest, this.isWhole] = [request, true];
    this.#show(this.#part?.request > request ? spliced(whole, this.#part.part, this.#part.ids) : whole);
  }

  #show(timeline) {
    const detail = this.timeline;
    this.timeline = timeline;
    this.dispatchEvent(new CustomEvent("change", { detail }));
  }
}
