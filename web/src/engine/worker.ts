/** The module worker. It is told to start once, and is asked nothing until it is ready. */

import { EngineFailure } from "./errors";
import type { Answer, FromWorker, Question, Runtime, ToWorker } from "./protocol";
import { startPython } from "./python";
import { reasons } from "./reasons";

let ask: (
  kind: string,
  request: string,
  files: Uint8Array[],
  report: (json: string) => void,
) => string;

function post(message: FromWorker): void {
  self.postMessage(message);
}

/** A Python traceback ends with its cause. */
function lastLine(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.trim().split("\n").at(-1) ?? "";
}

/** Python grows its memory through this method, so no code of a learner's can get past it. */
function limitMemory(bytes: number): void {
  const { grow } = WebAssembly.Memory.prototype;
  const PAGE_BYTES = 65_536;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES <= bytes) return grow.call(this, pages);
    post({ type: "failed", reason: reasons.outOfMemory(bytes / 2 ** 20) });
    throw new RangeError("Out of memory");
  };
}

async function start(runtime: Runtime): Promise<void> {
  if (runtime.memoryLimit) limitMemory(runtime.memoryLimit);
  try {
    post({ type: "downloaded", fraction: 0 });
    const pyodide = await startPython(runtime, (fraction) =>
      post({ type: "downloaded", fraction }),
    );
    ask = pyodide.pyimport("statelab_worker").ask;
    if (runtime.warm) {
      const { kind, request } = runtime.warm;
      const answer: Answer = JSON.parse(ask(kind, JSON.stringify(request), [], () => {}));
      if ("error" in answer) throw new Error(answer.error.traceback);
    }
    post({ type: "ready" });
  } catch (error) {
    const known = error instanceof EngineFailure;
    if (!known) console.error(error);
    post({ type: "failed", reason: known ? error.message : reasons.didNotStart(lastLine(error)) });
  }
}

function answer({ kind, request, files }: Question): void {
  try {
    const json = ask(kind, request, files, (json) => post({ type: "report", json }));
    post({ type: "answer", json });
  } catch (error) {
    // Python's exceptions come back as answers, so this error means that the interpreter has
    // crashed.
    post({ type: "failed", reason: reasons.crashed(lastLine(error)) });
  }
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) =>
  data.type === "start" ? start(data.runtime) : answer(data);
