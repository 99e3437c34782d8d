/** An open trace. The worker keeps what it made of the file, and is asked for a little at a time. */

import type { Body, Engine, Kind, Result } from "../engine";
import { readData } from "../ui/dom";
import type { GivenFile } from "../ui/files";

let traces = 0;

export class Trace {
  filter = { search: "", kind: "" };
  private readonly id = ++traces;

  constructor(
    private readonly engine: Engine,
    readonly file: GivenFile,
  ) {}

  async ask<K extends Extract<Kind, `trace.${string}`>>(
    kind: K,
    details: Omit<Body<K>, "id" | "search" | "kind" | "lessons">,
    filter = this.filter,
  ): Promise<NonNullable<Result<K>>> {
    const body = { id: this.id, lessons: readData("lessons"), ...filter, ...details } as Body<K>;
    const result =
      (await this.engine.ask(kind, body)) ??
      // The worker has not seen this file yet, or was restarted and has forgotten it.
      (await this.engine.ask(kind, body, { files: [this.file.bytes] }));
    return result as NonNullable<Result<K>>;
  }
}
