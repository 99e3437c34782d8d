// Runs a Python script in Pyodide, with a real folder as its working directory.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [indexURL, script, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(indexURL, "pyodide.mjs")).href);
// Bytecode keeps its line numbers but not its columns, which only mark source that is not shipped.
const env = { PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ indexURL, env, stdLibURL: join(folder, "stdlib.zip") });
pyodide.mountNodeFS("/job", folder);
pyodide.FS.chdir("/job");
try {
  pyodide.runPython(readFileSync(script, "utf8"), { filename: script });
} catch (error) {
  // Left to itself, Node would print the whole minified line that threw.
  console.error(error.message);
  process.exitCode = 1;
}
