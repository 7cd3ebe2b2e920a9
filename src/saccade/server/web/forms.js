// Fields, forms and dialogs.

import { button, h, iconButton } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

let hints = 0;

/** @type {(label: string, control: HTMLElement, hint?: string) => HTMLElement} */
export function field(label, control, hint) {
  const id = `hint-${++hints}`;
  if (hint) control.setAttribute("aria-describedby", id);
  const parts = [h("span", {}, label), control];
  const tick = control.type === "checkbox";
  return h("div.field", { class: tick && "tick" },
    h("label", {}, tick ? parts.reverse() : parts), hint && h("small", { id }, hint));
}

/** An input for names and addresses, which phones must not correct. @type {(attributes: object) => HTMLElement} */
export const input = (attributes) =>
  h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });

/** A form that waits for `submit`, and shows what that throws.
 * @type {(body: Child, buttons: Child, submit: (fields: any) => Promise<void>) => HTMLFormElement} */
export function form(body, buttons, submit) {
  const error = h("p.error", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    error.textContent = "";
    try {
      await submit(element.elements);
    } catch (problem) {
      error.textContent = problem.message;
      error.parentElement.lastChild.scrollIntoView({ block: "nearest" });
    }
    element.ariaBusy = "false";
  };
  const element = h("form", { onsubmit }, body, error, h("div.buttons", {}, buttons));
  return element;
}

/** Opens a modal dialog, which is removed when it closes. @type {(title: string, body: Child) => HTMLDialogElement} */
export function dialog(title, body) {
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() },
    h("header", {}, h("h2", {}, title), iconButton("close", "Close", () => element.close())), body);
  document.body.append(element);
  element.showModal();
  return element;
}

/** A form in a dialog, which closes once `submit` succeeds.
 * @type {(title: string, body: Child, buttons: Child, submit: (fields: any) => Promise<void>) => HTMLDialogElement} */
export function ask(title, body, buttons, submit) {
  const element = dialog(title, form(body, [button("Cancel", () => element.close()), buttons], async (fields) => {
    await submit(fields);
    element.close();
  }));
  return element;
}
