// One shot's staging, as the server has it or would have it. The server draws everything.
import { path, post } from "../api.js";
import { attempt } from "../toasts.js";

/** In an image, an SVG can run nothing. */
export const svgUrl = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

export const titled = (name) => name.toLowerCase().replace(/(^|[\s-])\p{L}/gu, (start) => start.toUpperCase());

export class Staging {
  /** The last answer that was no preview. */
  stored;
  /** The name of the person whom the controls are for, or null for the camera. */
  chosen = null;
  #shown;
  #views = [];
  #queue = Promise.resolve();
  #wanted = null;
  #isTrying = false;

  constructor(doc, id) {
    Object.assign(this, { doc, id });
  }

  get url() {
    return this.doc.url + path`/items/${this.id}/staging`;
  }

  /** Call `show(answer)` for each answer, and when someone else is chosen. */
  watch(show) {
    this.#views.push(show);
  }

  choose(name) {
    this.chosen = name;
    this.#show(this.#shown);
  }

  /** Store a change, as one undo. */
  change(body) {
    this.#wanted = null;
    this.#isTrying = false;
    return this.#inTurn(async () => {
      try {
        this.stored = await post(this.url, { ...body, area: this.stored?.area });
      } finally {
        if (this.stored) this.#show(this.stored);
      }
    });
  }

  /** The same, with a refusal shown as a toast. */
  set(body) {
    return attempt(() => this.change(body));
  }

  /** Show what a change would do. Of those that come while one is being drawn, only the last is. */
  preview(body) {
    const isQueued = Boolean(this.#wanted);
    this.#wanted = body;
    this.#isTrying = true;
    if (isQueued) return;
    const draw = async () => {
      const wanted = this.#wanted;
      this.#wanted = null;
      if (wanted) this.#show(await post(this.url, { ...wanted, preview: true, area: this.stored.area }));
    };
    // Whatever is wrong with it is said when it is stored.
    this.#inTurn(draw).catch(() => {});
  }

  /** Read it again, unless someone is in the middle of a drag. */
  async refresh() {
    if (!this.#isTrying) await this.change({});
  }

  /** Go to the `previous` or the `next` shot. */
  step(way) {
    return this.#inTurn(async () => {
      const id = this.stored[way];
      if (!id) return;
      const url = this.doc.url + path`/items/${id}/staging`;
      [this.stored] = await Promise.all([post(url, { area: this.stored.area }), this.doc.load([id], 20)]);
      this.id = id;
      this.#show(this.stored);
    });
  }

  #inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  #show(answer) {
    this.#shown = answer;
    if (!answer.present.some(({ name }) => name === this.chosen)) this.chosen = null;
    for (const show of this.#views) show(answer);
  }
}
