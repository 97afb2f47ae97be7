// Fails if a script or a style needs more than the oldest supported browsers have.
// It first checks itself: every line of the files in planted/ must be found at fault.

import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { API } from "typescript/sync";
import { scriptFeatures } from "./scripts.mjs";
import { styleFeatures } from "./styles.mjs";
import { isHarmless, lacking } from "./support.mjs";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const [STATIC, PLANTED] = [resolve(HERE, "../../../client/warlog/client/web/static"), join(HERE, "planted")];

const api = new API({ cwd: HERE });
const [project] = api.createSnapshot({ openProjects: [join(HERE, "tsconfig.json")] }).getProjects();

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.(js|css)$/.test(name))
    .map((name) => join(folder, name));

function faultsIn(file) {
  const faults = [];
  function use(path, line, { prefixes, isNeeded } = {}) {
    if (path === "unreadable") faults.push({ line, text: "this cannot be parsed" });
    const browsers = lacking(path, prefixes);
    if (browsers.length > 0 && (isNeeded || !isHarmless(path))) {
      faults.push({ line, text: `${path} is not in ${browsers.join(", ")}` });
    }
  }
  if (file.endsWith(".css")) styleFeatures(readFileSync(file, "utf8"), use);
  else scriptFeatures(project.program.getSourceFile(file), project.checker, use);
  return faults;
}

function missedIn(file) {
  const found = faultsIn(file).map(({ line }) => line);
  return readFileSync(file, "utf8")
    .split("\n")
    .map((text, index) => ({ line: index + 1, text: text && `the checker missed this: ${text}` }))
    .filter(({ line, text }) => text && !found.includes(line));
}

const report = (folder, check) =>
  filesIn(folder).flatMap((file) =>
    check(file).map(({ line, text }) => `${relative(resolve(HERE, "../../.."), file)}:${line}: ${text}`),
  );

const faults = new Set([...report(PLANTED, missedIn), ...report(STATIC, faultsIn)]);
api.close();
for (const fault of faults) console.error(fault);
process.exitCode = faults.size > 0 ? 1 : 0;
