// Fields that save themselves. No update takes what someone is typing: a clash is shown instead.
import { randomId } from "./api.js";
import { h, set } from "./dom.js";
import { capitalised } from "./format.js";
import { button } from "./icons.js";
import { input } from "./inputs.js";
import { unsaved } from "./saves.js";
import { toast } from "./toasts.js";

const IDLE_MILLISECONDS = 1200;
const RETRY_MILLISECONDS = 1000;

setInterval(() => unsaved.forEach((each) => each.element.isConnected || each.orphaned()), RETRY_MILLISECONDS);

/** Options: `label`, `placeholder`, `multiline`, `choices`, `nameOf`, `optional`, and `inline` for no frame. */
export function field(doc, id, name, options = {}) {
  return new Field(doc, id, name, options).element;
}

/** A field under its label. `whole` gives it a row of its own in a `.form`. */
export function labelledField(doc, id, name, { label = capitalised(name), whole, ...options } = {}) {
  const editor = field(doc, id, name, { label, ...options });
  const caption = h("label", { htmlFor: (editor.firstChild.id = `field-${randomId()}`) }, label);
  return h(whole || options.multiline ? ".labelled.whole" : ".labelled", {}, h("span", {}, caption), editor);
}

class Field {
  /** The stored value that the control's text began from, and that text. */
  #base;
  #baseText;
  #typedSinceFocus = false;
  #saving = false;
  #queue = Promise.resolve();
  #timer;
  #notice;
  troubled = false;

  constructor(doc, id, name, { label = capitalised(name), placeholder, inline, ...options }) {
    Object.assign(this, { doc, id, name });
    this.control = input(doc.spec(id).fields[name] ?? { type: "string" }, options);
    const element = set(this.control.element, {
      name,
      placeholder: placeholder ?? "",
      ariaLabel: label,
      autocomplete: "off",
      dir: "auto",
      enterKeyHint: inline ? "done" : undefined,
      oninput: () => this.#typed(options.multiline),
      onchange: () => element.matches("select, [type=checkbox]") && this.save(),
      onyield: () => (this.#typedSinceFocus = false),
      onblur: () => this.#left(),
      onkeydown: (event) => this.#pressed(event, inline),
    });
    this.element = h(inline ? ".field.inline" : ".field", { "data-field": name }, element);
    this.#take(this.#stored);
    doc.watch(id, this.element, () => this.#follow());
  }

  get #stored() {
    return this.doc.items.get(this.id).fields[this.name] ?? null;
  }

  get #isChanged() {
    return this.control.text !== this.#baseText;
  }

  /** Resolves once the text is stored or refused, also if a save is under way. */
  save() {
    return (this.#queue = this.#queue.then(() => this.#send()));
  }

  async #send() {
    clearTimeout(this.#timer);
    if (this.#notice?.clash) return;
    if (!this.#isChanged) return this.#settle();
    const text = this.control.text;
    this.#saving = true;
    try {
      const value = this.control.read(text);
      const [fields, expected] = [value, this.#base].map((each) => ({ [this.name]: each }));
      await this.doc.edit({ op: "change", item: this.id, fields, expected });
      // A field that was emptied takes its default.
      [this.#base, this.#baseText] = [value ?? this.#stored, text];
      this.#saving = false;
      await this.#send();
    } catch (error) {
      this.#saving = false;
      await this.#refused(error);
    }
  }

  /** The field has left the page, with its dialog or its item, and its text must not go with it. */
  orphaned() {
    if (this.#notice?.clash) this.#offerRescue("Someone else changed what you were editing.", "Keep mine");
    else if (this.#notice) this.#offerRescue(this.#notice.textContent);
    else this.save();
  }

  #typed(isProse) {
    this.#typedSinceFocus = true;
    unsaved.add(this);
    clearTimeout(this.#timer);
    // A half-typed name would join the cast, so only prose is saved during a pause.
    if (isProse) this.#timer = setTimeout(() => this.save(), IDLE_MILLISECONDS);
  }

  #left() {
    // An item that moves loses the focus for an instant.
    setTimeout(() => {
      if (document.activeElement === this.control.element) return;
      this.#typedSinceFocus = false;
      this.save();
    });
  }

  #pressed(event, inline) {
    if (event.isComposing) return;
    if (event.key === "Enter" && event.target.matches("input")) this.save();
    // On a card, Enter ends the edit and Shift+Enter breaks the line. In a form, texts have paragraphs.
    if (event.key === "Enter" && inline && !event.shiftKey) {
      event.preventDefault();
      event.target.blur();
      // Chromium leaves the caret behind, and then a tap on the next text may not move it there.
      getSelection().removeAllRanges();
    }
    if (event.key === "Escape" && this.#isChanged) {
      event.preventDefault();
      this.#take(this.#stored);
    }
  }

  #follow() {
    if (this.#saving || same(this.#stored, this.#base)) return;
    const theirs = this.control.write(this.#stored);
    const isMine = this.#isChanged || this.#typedSinceFocus || this.#notice?.clash;
    if (isMine && theirs !== this.control.text) this.#clash(theirs);
    else this.#take(this.#stored);
  }

  #take(value) {
    const text = this.control.write(value);
    if (this.control.text !== text) this.control.text = text;
    [this.#base, this.#baseText] = [value, this.control.text];
    this.#mark(null, false);
  }

  #settle() {
    this.#mark(null, false);
    const isFocused = document.activeElement === this.control.element;
    if (!isFocused && this.element.isConnected) this.#take(this.#stored);
  }

  #clash(theirs) {
    const keepMine = () => {
      [this.#base, this.#baseText] = [this.#stored, theirs];
      this.#mark(null, true);
      return this.save();
    };
    const choices = [button("Keep mine", keepMine), button("Use theirs", () => this.#take(this.#stored))];
    const told = [h("b", {}, "Someone else changed this to:"), h("span", {}, theirs || "(nothing)")];
    this.#mark(h(".notice", { role: "alert", clash: true }, told, h(".row", {}, choices)), true);
  }

  async #refused(error) {
    if (error.code === "conflict") {
      await this.doc.load([this.id]).catch(() => {});
      this.#clash(this.control.write(this.#stored));
    } else if (["offline", "store_unavailable"].includes(error.code)) {
      this.#mark(null, true);
      this.#timer = setTimeout(() => this.save(), RETRY_MILLISECONDS);
    } else if (error.code === "stale_target") {
      this.#offerRescue(`That ${this.doc.items.get(this.id).kind} was deleted while you typed.`, "Restore it");
    } else {
      this.#mark(h(".notice", { role: "alert" }, error.message), true);
    }
  }

  #offerRescue(cause, label) {
    const { doc, id, name, control } = this;
    const lineage = (item) => (item?.deleted ? [...lineage(doc.items.get(item.parent)), item.id] : []);
    const run = async () => {
      await doc.load([id]);
      const restores = lineage(doc.items.get(id)).map((item) => ({ op: "restore", item }));
      await doc.edit(...restores, { op: "change", item: id, fields: { [name]: control.read(control.text) } });
    };
    this.#baseText = control.text;
    this.#mark(null, false);
    toast(`${cause} Not saved: “${control.text.slice(0, 300)}”`, { action: label && { label, run }, stays: true });
  }

  #mark(notice, troubled) {
    this.#notice?.remove();
    this.#notice = notice;
    if (notice) this.element.append(notice);
    this.troubled = troubled;
    this.element.classList.toggle("unsaved", troubled);
    this.control.element.ariaInvalid = notice ? true : null;
    unsaved[troubled ? "add" : "delete"](this);
  }
}

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
