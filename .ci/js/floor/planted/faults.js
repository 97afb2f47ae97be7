export const last = [1].at(-1);
"text".at(0);
new Uint8Array(1).at(0);
JSON.parse("[]").at(0);
[1].findLast(Boolean);
[1].toSorted();
new Map().values().map(String);
Object.hasOwn({}, "key");
structuredClone({});
window.structuredClone({});
crypto.randomUUID();
AbortSignal.timeout(1);
new DecompressionStream("gzip");
document.body.ariaLabel = "label";
document.querySelector("p")?.role;
const { ariaLabel } = document.body;
Object.assign(document.body, { ariaPressed: "true" });
document.body.inert = true;
document.createElement("dialog");
/** @type {HTMLDialogElement} */ (last).showModal();
document.createElement("canvas").getContext("2d")?.roundRect(0, 0, 1, 1);
document.querySelector("p:has(b)");
addEventListener("click", () => {}, { signal: new AbortController().signal });
addEventListener("scrollend", () => {});
await Promise.resolve();
class Static { static {} }
class Branded { #brand; static has = (it) => #brand in it; }
/(?<=a)b/;
/a/v;
