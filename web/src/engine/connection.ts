/** Starts one worker, wherever the page is, and notices if the worker never starts. */

import type { FromWorker, Question, Runtime, ToWorker } from "./protocol";
import { reasons, whyScriptFailed } from "./reasons";

/** How long to wait for the next bytes, and then for Python to start, in milliseconds. */
const TIMEOUT_MS = { download: 30_000, start: 120_000 };

export class Connection {
  private worker?: Worker;
  private watchdog?: number;
  private heard = false;
  private closed = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly listener: (message: FromWorker) => void,
  ) {}

  open(): void {
    const { worker, base } = this.runtime;
    const script = new URL(worker.name, base);
    if (script.protocol === "file:") {
      this.fail(reasons.fromDisk);
      return;
    }
    // A sandboxed frame may start only the second kind, and a policy of 'self' only the first.
    const importer = `data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(script)}`)}`;
    this.expect(TIMEOUT_MS.download, reasons.stalled);
    this.spawn(script.href, () =>
      this.spawn(importer, async () =>
        this.fail((await whyScriptFailed(worker, base)) ?? reasons.blocked),
      ),
    );
  }

  send(question: Question): void {
    this.worker?.postMessage(question);
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.watchdog);
    this.worker?.terminate();
  }

  private spawn(url: string, otherwise: () => void): void {
    this.worker?.terminate();
    try {
      this.worker = new Worker(url, { type: "module", name: "statelab" });
    } catch {
      otherwise();
      return;
    }
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      this.heard = true;
      this.receive(data);
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      if (this.heard) this.fail(reasons.crashed(event.message));
      else if (!this.closed) otherwise();
    };
    this.worker.postMessage({ type: "start", runtime: this.runtime } satisfies ToWorker);
  }

  private receive(message: FromWorker): void {
    if (this.closed) return;
    clearTimeout(this.watchdog);
    if (message.type === "downloaded") {
      if (message.fraction < 1) this.expect(TIMEOUT_MS.download, reasons.stalled);
      else this.expect(TIMEOUT_MS.start, reasons.tooSlow);
    }
    this.listener(message);
  }

  private expect(milliseconds: number, reason: string): void {
    this.watchdog = setTimeout(() => this.fail(reason), milliseconds);
  }

  private fail(reason: string): void {
    this.receive({ type: "failed", reason });
  }
}
