/** Runs one piece of code at a time, and ends the worker when it will not stop by itself. */

import type { Result as Answer, Body, Engine, Kind, Report } from "../engine";

/** Once Python is ready. The free cell may have much to explore, and reports no progress. */
const SECONDS = { usual: 10, cell: 60 };

export class Overdue extends Error {
  readonly advice = "Look for a loop that never ends, or a wait that nothing will interrupt.";
}

export interface Hooks<K extends Kind> {
  files?: Uint8Array[];
  /** Text is what the code printed. Any other report is progress, and starts the time again. */
  onProgress?(report: Report<K>): void;
  /** Told whether the code is running yet, or still waits for Python. */
  onStatus?(running: boolean): void;
}

export class Runner {
  /** Keeps the job that is under way, if one is, in step with the engine. */
  private watch?: () => void;

  constructor(readonly engine: Engine) {
    engine.changed.on(() => this.watch?.());
  }

  /** Rejects as the engine does, or with `Overdue`. */
  async ask<K extends Kind>(kind: K, body: Body<K>, hooks: Hooks<K> = {}): Promise<Answer<K>> {
    this.stop();
    const seconds = kind === "program.cell" ? SECONDS.cell : SECONDS.usual;
    let timer: number | undefined;
    let overdue = false;
    const startTimer = () => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        overdue = true;
        this.stop();
      }, seconds * 1000);
    };
    const watch = () => {
      const running = this.engine.status === "ready";
      if (running) startTimer();
      hooks.onStatus?.(running);
    };
    const onProgress = (report: Report<K>) => {
      if (typeof report !== "string") startTimer();
      hooks.onProgress?.(report);
    };
    this.engine.start();
    this.watch = watch;
    watch();
    try {
      return await this.engine.ask(kind, body, { files: hooks.files, onProgress });
    } catch (error) {
      throw overdue ? new Overdue(`Stopped after ${seconds} seconds.`) : error;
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
