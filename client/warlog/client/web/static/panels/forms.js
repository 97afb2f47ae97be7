// The parts that the pages before a game share.

import { button, h } from "../dom.js";
import { isStorageBlocked, STORAGE_WARNING, stored } from "../storage.js";
import { closeDialogs, openDialog } from "./dialogs.js";

/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../main.js" */

let refusedName = "";

/** The next question for a name starts with this one, so that a slip can be corrected. */
export function giveNameBack(name = "") {
  refusedName = name;
}

/** @param {...(Child | Child[])} children */
export function sheet(...children) {
  const warning = isStorageBlocked() && h("p", "card note", STORAGE_WARNING);
  return h("main", "sheet", h("h1", "brand", "WARLOG"), warning, ...children);
}

/**
 * @param {string} label @param {string} verb @param {Partial<HTMLInputElement>} properties
 * @param {(text: string) => void} done
 */
export function question(label, verb, properties, done) {
  const input = h("input", { required: true, autofocus: true, enterKeyHint: "go", ...properties });
  const form = h("form", "question", h("label", "", label, input), h("button", "main", verb));
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = input.type === "password" ? input.value : input.value.trim();
    if (text) done(text);
  };
  return form;
}

/** @param {string} verb @param {(name: string) => void} done */
export function nameQuestion(verb, done, value = stored().name) {
  return question(
    "Your name",
    verb,
    { value: refusedName || value, maxLength: 20, autocapitalize: "words", spellcheck: false },
    done,
  );
}

/** The way back from a wrong name. @param {Visit} visit @param {string} name */
export function notMeButton({ begin }, name, className = "") {
  const text = `${name} keeps every seat, and goes on at another device by giving that name.`;
  const ask = () =>
    openDialog(`Forget ${name} on this device?`, () => [
      h("p", "", text),
      button(`Yes, forget ${name}`, forget, "main"),
    ]);
  function forget() {
    closeDialogs();
    begin({ wish: "forget", name });
  }
  return button(`I am not ${name}`, ask, className);
}

/** A code that was refused comes back with the reason. @param {Visit} visit */
export function askForCode({ begin }, value = "", refusal = "") {
  const properties = {
    placeholder: "ABCD-EFGH",
    autocapitalize: "characters",
    spellcheck: false,
    maxLength: 20,
  };
  openDialog("Move a seat here", (close) => [
    refusal && h("p", { className: "bad", role: "alert" }, refusal),
    question("The code", "Take my seat", { ...properties, value }, (code) => {
      close();
      begin({ wish: "redeem", code });
    }),
  ]);
}

/** @param {Visit} visit */
export function codeButton(visit) {
  return button("I have a seat code", () => askForCode(visit));
}
