/** What PyScript's worker loads as its `interpreter` on a course page: Pyodide, with statelab. */

import type { PyodideAPI } from "pyodide";
import type { Runtime } from "../engine/protocol";
import { startPython } from "../engine/python";
import { Printer } from "./printer";

export { version } from "pyodide";

/** Filled in by bundler/playground.py. */
declare const RUNTIME: Omit<Runtime, "base">;

/** Flushes a last line of output that has no newline. */
const FLUSH = "import os, sys; sys.stdout.flush(); os.fsync(1)";

export async function loadPyodide(io: { stdout(text: string): void }): Promise<PyodideAPI> {
  const labs = JSON.parse(new URL(import.meta.url).searchParams.get("labs") ?? "{}");
  const pyodide = await startPython({ ...RUNTIME, labs, base: import.meta.url }, () => {});
  const printer = new Printer(io.stdout);
  // The editor treats standard error as markup. Standard output stays text, so all goes there.
  const batched = (line: string) => printer.print(line);
  pyodide.setStdout({ batched });
  pyodide.setStderr({ batched });
  const run = pyodide.runPythonAsync;
  pyodide.runPythonAsync = async (code) => {
    const failure = await run(code).then(
      () => undefined,
      (error: Error) => error,
    );
    pyodide.runPython(FLUSH, { globals: pyodide.toPy({}) });
    printer.finish();
    if (failure) io.stdout(fromTheCell(failure.message));
  };
  return pyodide;
}

/** A traceback, without the frames by which Pyodide reached the cell. */
function fromTheCell(traceback: string): string {
  return traceback.slice(Math.max(0, traceback.indexOf('  File "<exec>"'))).trimEnd();
}
