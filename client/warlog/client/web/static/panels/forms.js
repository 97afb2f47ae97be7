// The parts that the pages before a game share.

import { button, h } from "../dom.js";
import { stored } from "../storage.js";
import { closeDialogs, openDialog } from "./dialogs.js";

/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../main.js" */

let lastCode = ""; // so that a mistyped one can be corrected

/** @param {...(Child | Child[])} children */
export function sheet(...children) {
  return h("main", "sheet", h("h1", "brand", "WARLOG"), ...children);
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
    if (input.value.trim()) done(input.value.trim());
  };
  return form;
}

/** @param {string} verb @param {(name: string) => void} done */
export function nameQuestion(verb, done, value = stored().name) {
  return question(
    "Your name",
    verb,
    { value, maxLength: 20, autocapitalize: "words", spellcheck: false },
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

/** @param {Visit} visit */
export function codeButton({ begin }) {
  const properties = {
    placeholder: "ABCD-EFGH",
    autocapitalize: "characters",
    spellcheck: false,
    maxLength: 20,
  };
  return button("I have a seat code", () =>
    openDialog("Move a seat here", (close) =>
      question("The code", "Take my seat", { ...properties, value: lastCode }, (code) => {
        close();
        lastCode = code;
        begin({ wish: "redeem", code });
      }),
    ),
  );
}
