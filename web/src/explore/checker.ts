/** Asks Python for a check, without ever keeping the page's own engine busy for long. */

import { type Body, type Engine, type Kind, type Report, type Result, Stopped } from "../engine";
import { newEngine } from "../ui/python";

/** How long the page's engine may work on a check before it is handed to a spare worker. */
const TIME_LIMIT_SECONDS = 0.5;
/** A worker's memory never shrinks, so the spare is kept only while more checks are likely. */
const KEEP_SPARE_MS = 20_000;

/** The kinds of request that take `timeLimit`. Their result is null only when that runs out. */
type Check = { [K in Kind]: "timeLimit" extends keyof Body<K> ? K : never }[Kind];

export type CheckReport = Report<Check>;

export class Checker {
  private readonly spare = newEngine();
  private retirement?: number;

  constructor(private readonly engine: Engine) {}

  /** Asks for a check. It rejects with `Stopped` once `signal` is aborted. */
  async ask<K extends Check>(
    kind: K,
    request: Body<K>,
    signal: AbortSignal,
    onProgress: (report: CheckReport) => void,
  ): Promise<Result<K>> {
    if (this.spare.status !== "ready") {
      this.engine.start();
      // This report is not shown until the check has taken some time, so that a quick answer makes
      // nothing jump.
      let draft: CheckReport | undefined;
      const holdBack = (report: CheckReport) => {
        if ("markup" in report) draft = report;
      };
      const brief = { ...request, timeLimit: TIME_LIMIT_SECONDS };
      const quick: Result<K> | null = await this.engine.ask(kind, brief, { onProgress: holdBack });
      if (signal.aborted) throw new Stopped();
      if (quick !== null) return quick;
      if (draft) onProgress(draft);
      onProgress({ text: "Starting Python for a long check", fraction: 0, reached: "" });
    }
    const stop = () => this.spare.stop();
    clearTimeout(this.retirement);
    signal.addEventListener("abort", stop);
    try {
      this.spare.start();
      const result = await this.spare.ask(kind, request, { onProgress });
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
