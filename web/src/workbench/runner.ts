/** Runs one piece of code at a time, and ends the worker when it will not stop by itself. */

import { type Engine, Stopped } from "../engine";
import type { Result } from "./result";

/** Once Python is ready. A check takes a moment, but the free cell may have much to explore. */
const SECONDS = { exercise: 10, cell: 60 };
const ENDLESS = "Look for a loop that never ends, or a wait that nothing will interrupt.";

interface Job {
  code: string;
  /** The lab whose exercise it answers. The free cell has none. */
  lab?: string;
  print(text: string): void;
  /** Told whether the code is running yet, or still waits for Python. */
  progress(running: boolean): void;
}

export class Runner {
  /** Keeps the job that is under way, if one is, in step with the engine. */
  private watch?: () => void;

  constructor(private readonly engine: Engine) {
    engine.changed.on(() => this.watch?.());
  }

  async run({ code, lab, print: onProgress, progress }: Job): Promise<Result> {
    this.stop();
    const seconds = lab ? SECONDS.exercise : SECONDS.cell;
    let timer: number | undefined;
    let overdue = false;
    const timeOut = () => {
      overdue = true;
      this.stop();
    };
    const watch = () => {
      const running = this.engine.status === "ready";
      if (running) timer ??= setTimeout(timeOut, seconds * 1000);
      progress(running);
    };
    this.engine.start();
    this.watch = watch;
    watch();
    try {
      return await (lab
        ? this.engine.ask("exercise", { lab, code }, { onProgress })
        : this.engine.ask("cell", { code }, { onProgress }));
    } catch (error) {
      if (overdue) return unfinished("stopped", `Stopped after ${seconds} seconds.`, ENDLESS);
      if (error instanceof Stopped) return { status: "stopped", headline: "Stopped." };
      return unfinished("mistake", "Your code could not be run.", (error as Error).message);
    } finally {
      clearTimeout(timer);
      if (this.watch === watch) this.watch = undefined;
    }
  }

  /** A new Python starts at once, to be ready by the time that the code is mended. */
  stop(): void {
    if (!this.watch) return;
    this.watch = undefined;
    this.engine.stop();
    this.engine.start();
  }
}

function unfinished(status: Result["status"], headline: string, message: string): Result {
  return { status, headline, mistake: { message, line: null, call: null } };
}
