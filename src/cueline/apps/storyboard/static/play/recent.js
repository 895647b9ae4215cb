// Keeps what was loaded most lately.

/** `get` gives a value once `load(key)` has made it, undefined until then, and null if it failed. */
export class Recent {
  #entries = new Map();

  constructor(most, load, whenLoaded = () => {}) {
    Object.assign(this, { most, load, whenLoaded });
  }

  get(key) {
    return this.#entry(key).value;
  }

  /** As `get`, but it starts no loading. */
  peek(key) {
    return this.#entries.get(key)?.value;
  }

  async ready(key) {
    const entry = this.#entry(key);
    await entry.loading;
    return entry.value;
  }

  #entry(key) {
    const entry = this.#entries.get(key) ?? this.#start(key);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    if (this.#entries.size > this.most) this.#entries.delete(this.#entries.keys().next().value);
    return entry;
  }

  #start(key) {
    const entry = {};
    const keep = (value) => {
      entry.value = value;
      this.whenLoaded();
    };
    entry.loading = this.load(key).then(keep, (error) => {
      keep(null);
      // A server that was away may be back.
      if (error instanceof TypeError || error.code === "offline") setTimeout(() => this.#entries.delete(key), 3000);
    });
    return entry;
  }
}

export async function loadBytes(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.blob();
}

export const loadPicture = async (url) => createImageBitmap(await loadBytes(url));
