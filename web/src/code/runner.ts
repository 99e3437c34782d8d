/** Runs a learner's code in a Python of its own, and ends that Python when the code will not stop. */

import {
  type Body,
  type Engine,
  EngineFailure,
  type Kind,
  type Report,
  type Result,
  Stopped,
} from "../engine";
import type { CheckProgress } from "../generated";
import { newEngine } from "../ui/python";

/** How long code may run without progress. */
const SECONDS = 10;
/** Printing counts as progress only for this long, because an endless loop may print too. */
const PRINTING_SECONDS = 60;
const MEMORY_BYTES = 512 * 2 ** 20;

type Check = "program.check" | "code_challenge.check";

/** A check that gave no result, with the page's explanation of why. */
export interface Unfinished {
  status: "stopped";
  headline: string;
  notes: string[];
  line: null;
}

interface Hooks<K extends Kind> {
  files?: Uint8Array[];
  onReport?(report: Report<K>): void;
  /** Is called with what the code is waiting for, and then how far its check has come. */
  onProgress?(text: string, fraction?: number): void;
}

class Overdue extends Error {}

export class Runner {
  readonly engine: Engine;
  /** Set while a request is under way. It starts the clock once Python is ready. */
  private followEngine?: () => void;

  constructor(warmUp: "program.warm" | "code_challenge.warm") {
    this.engine = newEngine(warmUp, { memoryLimit: MEMORY_BYTES });
    this.engine.changed.on(() => this.followEngine?.());
  }

  /** Checks code. This never rejects: whatever ends the check is put into words. */
  async check<K extends Check>(
    kind: K,
    body: Body<K>,
    hooks: Hooks<K>,
  ): Promise<Result<K> | Unfinished> {
    let reached: string[] = [];
    const onReport = (report: Report<K>) => {
      if (isProgress(report)) reached = [report.reached];
      hooks.onReport?.(report);
    };
    const stopped = (headline: string, ...notes: string[]): Unfinished => {
      return { status: "stopped", headline, notes: notes.filter(Boolean), line: null };
    };
    try {
      return await this.ask(kind, body, { ...hooks, onReport });
    } catch (error) {
      if (error instanceof Stopped) return stopped("Stopped.", ...reached);
      if (error instanceof Overdue) return stopped(error.message, ...reached);
      return stopped("Your code could not be run to its end.", (error as Error).message);
    }
  }

  /** Asks one request at a time: an earlier one that is still under way is stopped. */
  async ask<K extends Kind>(kind: K, body: Body<K>, hooks: Hooks<K> = {}): Promise<Result<K>> {
    this.stop();
    let timer: number | undefined;
    let isOverdue = false;
    const began = performance.now();
    const restartClock = () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        isOverdue = true;
        this.stop();
      }, SECONDS * 1000);
    };
    const followEngine = () => {
      const isReady = this.engine.status === "ready";
      if (isReady) restartClock();
      hooks.onProgress?.(isReady ? "Running…" : "Waiting for Python to start…");
    };
    const onProgress = (report: Report<K>) => {
      const isEarly = performance.now() - began < PRINTING_SECONDS * 1000;
      if (typeof report !== "string" || isEarly) restartClock();
      if (isProgress(report)) hooks.onProgress?.(`${report.text}…`, report.fraction);
      hooks.onReport?.(report);
    };
    this.engine.start();
    this.followEngine = followEngine;
    followEngine();
    try {
      return await this.engine.ask(kind, body, { files: hooks.files, onProgress });
    } catch (error) {
      // The clock ran only if Python had started. Then it was the code that ended Python.
      if (error instanceof EngineFailure && timer !== undefined) this.stop();
      const advice = "Look for a loop that never ends.";
      throw isOverdue
        ? new Overdue(`Stopped after ${SECONDS} seconds with no progress. ${advice}`)
        : error;
    } finally {
      clearTimeout(timer);
      if (this.followEngine === followEngine) this.followEngine = undefined;
    }
  }

  /** Stops the request under way. A new Python starts at once, to be ready for the next run. */
  stop(): void {
    if (!this.followEngine) return;
    this.close();
    this.engine.start();
  }

  /** Ends Python, and so frees its memory, until the next request. */
  close(): void {
    this.followEngine = undefined;
    this.engine.stop();
  }
}

function isProgress(report: unknown): report is CheckProgress {
  return typeof report === "object" && report !== null && "fraction" in report;
}
