/** Python in a worker, as a page sees it. */

import { Signal } from "../ui/signal";
import { Connection } from "./connection";
import { EngineFailure, PythonError, Refusal, Stopped } from "./errors";
import type { Answer, Body, FromWorker, Kind, Question, Report, Result, Runtime } from "./protocol";

type Status = "idle" | "loading" | "ready" | "failed";

interface AskOptions<K extends Kind> {
  files?: Uint8Array[];
  onProgress?: (report: Report<K>) => void;
}

interface Pending {
  question: Question;
  onProgress?(report: unknown): void;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** How much of `progress` the download makes up. The rest is Python starting. */
const DOWNLOAD_SHARE = 0.9;

export class Engine {
  /** `status`, `progress` or `failure` has changed. */
  readonly changed = new Signal();
  status: Status = "idle";
  /** From 0 to 1. */
  progress = 0;
  /** While the status is "failed", a sentence for the reader that says why. */
  failure: string | null = null;

  private connection?: Connection;
  private pending: Pending[] = [];
  private held = false;
  private due = false;

  constructor(private readonly runtime: Runtime) {}

  /** Starts Python, or tries again after a failure. Otherwise it does nothing. */
  start(): void {
    this.due = this.held;
    if (this.held || this.connection) return;
    const connection = new Connection(this.runtime, (message) => this.receive(message));
    this.connection = connection;
    this.change("loading", 0);
    // A listener may have stopped the engine already.
    if (this.connection === connection) connection.open();
  }

  /** Delays starting, and so every answer, until the returned function is called. */
  hold(): () => void {
    this.held = true;
    return () => {
      this.held = false;
      if (this.due) this.start();
    };
  }

  /** Answers come in the order asked. A failed engine rejects until it is started again. */
  ask<K extends Kind>(
    kind: K,
    body: Body<K>,
    { files = [], onProgress }: AskOptions<K> = {},
  ): Promise<Result<K>> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw new EngineFailure(this.failure);
      const question: Question = { type: "ask", kind, request: JSON.stringify(body), files };
      this.pending.push({ question, onProgress, resolve, reject });
      if (this.status === "ready") this.connection?.send(question);
      else this.start();
    });
  }

  /** Ends the worker, whatever it is doing. The next question starts a new one. */
  stop(): void {
    this.disconnect(new Stopped("Python was stopped."));
    this.change("idle", 0);
  }

  private receive(message: FromWorker): void {
    switch (message.type) {
      case "downloaded":
        this.change("loading", Math.floor(message.fraction * DOWNLOAD_SHARE * 100) / 100);
        break;
      case "ready":
        for (const { question } of this.pending) this.connection?.send(question);
        this.change("ready", 1);
        break;
      case "failed":
        this.disconnect(new EngineFailure(message.reason));
        this.change("failed", 0, message.reason);
        break;
      case "report":
        this.pending[0]?.onProgress?.(JSON.parse(message.json));
        break;
      case "answer":
        this.settle(message.json);
        break;
    }
  }

  private settle(json: string): void {
    const pending = this.pending.shift();
    try {
      pending?.resolve(resultOf(JSON.parse(json)));
    } catch (error) {
      pending?.reject(error as Error);
    }
  }

  private disconnect(error: Error): void {
    this.connection?.close();
    this.connection = undefined;
    for (const { reject } of this.pending.splice(0)) reject(error);
  }

  private change(status: Status, progress: number, failure: string | null = null): void {
    if (status === this.status && progress === this.progress) return;
    this.status = status;
    this.progress = progress;
    this.failure = failure;
    this.changed.emit();
  }
}

function resultOf(answer: Answer): unknown {
  if ("refusal" in answer) throw new Refusal(answer.refusal.message, answer.refusal.parameter);
  if ("error" in answer) throw new PythonError(answer.error.message, answer.error.traceback);
  return answer.result;
}
