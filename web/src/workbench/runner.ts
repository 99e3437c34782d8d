/** Runs one piece of code at a time, and ends the worker when it will not stop by itself. */

import { type Engine, Stopped } from "../engine";
import type { Result } from "./result";

export interface Job {
  code: string;
  /** The lab whose exercise it answers. The free cell has none. */
  lab?: string;
  /** How long it may run once Python is ready. */
  seconds: number;
  print(text: string): void;
  /** Told whether the code is running yet, or still waits for Python. */
  progress(running: boolean): void;
}

export class Runner {
  private current?: Job;

  constructor(private readonly engine: Engine) {}

  async run(job: Job): Promise<Result> {
    this.stop();
    this.current = job;
    let timer: number | undefined;
    let overdue = false;
    const timeOut = () => {
      overdue = true;
      this.stop();
    };
    const watch = () => {
      const running = this.engine.status === "ready";
      if (running) timer ??= setTimeout(timeOut, job.seconds * 1000);
      job.progress(running);
    };
    this.engine.start();
    this.engine.addEventListener("change", watch);
    watch();
    try {
      const { code, lab, print: onProgress } = job;
      return await (lab
        ? this.engine.ask("exercise", { lab, code }, { onProgress })
        : this.engine.ask("cell", { code }, { onProgress }));
    } catch (error) {
      if (overdue) return tooSlow(job.seconds);
      if (error instanceof Stopped) return { status: "stopped", headline: "Stopped." };
      const mistake = { message: (error as Error).message, line: null, call: null };
      return { status: "mistake", headline: "Your code could not be run.", mistake };
    } finally {
      clearTimeout(timer);
      this.engine.removeEventListener("change", watch);
      if (this.current === job) this.current = undefined;
    }
  }

  /** A new Python starts at once, to be ready by the time that the code is mended. */
  stop(): void {
    if (!this.current) return;
    this.current = undefined;
    this.engine.stop();
    this.engine.start();
  }
}

function tooSlow(seconds: number): Result {
  const message = "Look for a loop that never ends, or a wait that nothing will interrupt.";
  const mistake = { message, line: null, call: null };
  return { status: "stopped", headline: `Stopped after ${seconds} seconds.`, mistake };
}
