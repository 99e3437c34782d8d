/** Asks Python for a check, without ever keeping the page's own engine busy for long. */

import { type Engine, Stopped } from "../engine";
import { newEngine } from "../ui/python";

/** How long the page's engine may work on a check before it is handed to a spare. */
const PATIENCE_SECONDS = 0.5;
/** A worker's memory never shrinks, so the spare is kept only while more checks are likely. */
const KEEP_SPARE_MS = 20_000;

/** What Python sends while it works: how far it has come, or markup for what it has found so far. */
export type Report = { text: string; fraction: number } | { markup: string };

export class Checker {
  private readonly spare = newEngine();
  private retirement?: number;

  constructor(private readonly engine: Engine) {}

  /**
   * `kind` is a request that answers null when its `patience` runs out, and at no other time.
   * Rejects with `Stopped` once `signal` is aborted.
   */
  async ask<Result>(
    kind: string,
    request: object,
    signal: AbortSignal,
    onProgress: (report: Report) => void,
  ): Promise<Result> {
    if (this.spare.status !== "ready") {
      this.engine.start();
      // Held back until the check proves long, so that a quick answer makes nothing jump.
      let draft: Report | undefined;
      const quick = await this.engine.ask<Result | null, Report>(
        kind,
        { ...request, patience: PATIENCE_SECONDS },
        {
          onProgress: (report) => {
            if ("markup" in report) draft = report;
          },
        },
      );
      if (signal.aborted) throw new Stopped();
      if (quick !== null) return quick;
      if (draft) onProgress(draft);
      onProgress({ text: "Starting Python for a long check", fraction: 0 });
    }
    const stop = () => this.spare.stop();
    clearTimeout(this.retirement);
    signal.addEventListener("abort", stop);
    try {
      this.spare.start();
      const result = await this.spare.ask<Result, Report>(kind, request, { onProgress });
      this.retirement = setTimeout(stop, KEEP_SPARE_MS);
      return result;
    } catch (error) {
      // After an abort the spare may be working for someone else already.
      if (!signal.aborted) stop();
      throw error;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }
}
