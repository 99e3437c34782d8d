/** What PyScript's worker loads as its `interpreter` on a course page: Pyodide, with statelab. */

import type { PyodideAPI } from "pyodide";
import type { Runtime } from "../engine/protocol";
import { startPython } from "../engine/python";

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

const MAX_LINES = 500;
const MAX_WIDTH = 2000;
/** This many lines are shown as they are printed. Later ones are sent in batches. */
const PROMPT_LINES = 20;
const BATCH_MS = 200;

/** Limits and batches output, because the editor redraws all of its output for each write. */
class Printer {
  private lines = 0;
  private waiting: string[] = [];
  private sentAt = 0;

  constructor(private readonly send: (text: string) => void) {}

  print(line: string): void {
    this.lines += 1;
    if (this.lines > MAX_LINES + 1) return;
    const full = this.lines > MAX_LINES;
    const short = line.length > MAX_WIDTH ? `${line.slice(0, MAX_WIDTH)}…` : line;
    this.waiting.push(full ? `[Only the first ${MAX_LINES} lines are shown.]` : short);
    if (full || this.lines <= PROMPT_LINES || Date.now() - this.sentAt > BATCH_MS) this.flush();
  }

  /** Sends the lines that are waiting, and resets the limit for the next run. */
  finish(): void {
    this.flush();
    this.lines = 0;
  }

  private flush(): void {
    if (this.waiting.length > 0) this.send(this.waiting.splice(0).join("\n"));
    this.sentAt = Date.now();
  }
}
