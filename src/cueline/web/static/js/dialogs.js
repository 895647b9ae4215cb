// Modal dialogs and menus.
import { h } from "./dom.js";
import { onSubmit } from "./forms.js";
import { button, icon } from "./icons.js";
import { attempt, rescueToasts } from "./toasts.js";

/** Opens at once, and leaves the page when it is closed. `look` is a class, such as `wide`. */
export function dialog(title, content, { look } = {}) {
  const close = button("Close", () => element.close(), { glyph: "close", look: "icon" });
  const header = h("header", {}, h("h2.grow.clipped", {}, title), close);
  const element = h(look ? `dialog.${look}` : "dialog", { ariaLabel: title, tabIndex: -1 }, header, h(".stack", {}, content));
  element.addEventListener("pointerdown", (event) => event.target === element && isOutside(event, element) && element.close());
  element.addEventListener("close", () => {
    rescueToasts(element);
    element.remove();
  });
  document.body.append(element);
  element.showModal();
  if (document.activeElement === close) element.focus();
  return element;
}

/** Resolves to the label of the answer, or to null. The last answer is the suggested one. */
export function ask(title, question, answers, refusal = "Cancel") {
  return new Promise((resolve) => {
    const answer = (label) => button(label, () => element.close(label), { look: label === answers.at(-1) && "primary" });
    const actions = h(".actions", {}, button(refusal, () => element.close()), answers.map(answer));
    const element = dialog(title, [h("p", {}, question), actions]);
    element.addEventListener("close", () => resolve(element.returnValue || null));
  });
}

/** Resolves to what `use(name)` gives, or to null. A name that it refuses stays, to be mended. `intro` stands above. */
export function askName(title, intro, action, use = (name) => name, suggested = "") {
  return new Promise((resolve) => {
    const name = h("input", { required: true, maxLength: 200, autofocus: true, autocomplete: "off", value: suggested });
    const actions = h(".actions", {}, h("button.primary", {}, action));
    const form = h("form.stack", {}, h("label.labelled", {}, h("span", {}, "Name"), name), actions);
    const element = dialog(title, [intro, form]);
    name.select();
    onSubmit(form, async () => {
      resolve(await use(name.value.trim()));
      element.close();
    });
    element.addEventListener("close", () => resolve(null));
  });
}

/** A button that opens a menu. `entries()` gives each as `{label, glyph, keys, run}`. */
export function menuButton(label, entries) {
  const opener = button(label, () => openMenu(opener, entries().filter(Boolean)), { glyph: "more", look: "icon" });
  opener.ariaHasPopup = "menu";
  return opener;
}

function openMenu(opener, entries) {
  const choose = (run) => {
    menu.hidePopover();
    attempt(run);
  };
  const entry = ({ label, glyph, keys, run }) =>
    h("button", { role: "menuitem", onclick: () => choose(run) }, icon(glyph), label, keys && h("kbd", { ariaHidden: true }, keys));
  const menu = h(".menu", { role: "menu", popover: "auto", onkeydown: stepThrough }, entries.map(entry));
  menu.addEventListener("toggle", (event) => event.newState === "closed" && menu.remove());
  (opener.closest("dialog") ?? document.body).append(menu);
  menu.showPopover();
  const { right, bottom } = opener.getBoundingClientRect();
  menu.style.left = `${Math.max(8, right - menu.offsetWidth)}px`;
  menu.style.top = `${Math.max(8, Math.min(bottom + 4, innerHeight - menu.offsetHeight - 8))}px`;
  menu.firstChild.focus();
}

function stepThrough(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const entries = [...event.currentTarget.children];
  entries.at((entries.indexOf(event.target) + step) % entries.length).focus();
}

function isOutside({ clientX, clientY }, element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return clientX < left || clientX > right || clientY < top || clientY > bottom;
}
