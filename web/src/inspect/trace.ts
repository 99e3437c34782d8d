/** An open trace. The worker keeps what it made of the file, and is asked for a little at a time. */

import type { Body, Engine, Kind, Result } from "../engine";
import type { GivenFile } from "../ui/files";

/** The kinds of request about a trace that is open. */
type Part = Exclude<Extract<Kind, `trace.${string}`>, "trace.open">;

let traces = 0;

export class Trace {
  filter = { search: "", kind: "" };
  private readonly id = ++traces;

  constructor(
    private readonly engine: Engine,
    readonly file: GivenFile,
  ) {}

  open(): Promise<Result<"trace.open">> {
    return this.engine.ask("trace.open", { id: this.id }, { files: [this.file.bytes] });
  }

  async ask<K extends Part>(
    kind: K,
    details: Omit<Body<K>, "id" | "search" | "kind">,
    filter = this.filter,
  ): Promise<NonNullable<Result<K>>> {
    const body = { id: this.id, ...filter, ...details } as Body<K>;
    const result =
      (await this.engine.ask(kind, body)) ??
      // The worker has not seen a sample, and one that was restarted has forgotten everything.
      (await this.engine.ask(kind, body, { files: [this.file.bytes] }));
    return result as NonNullable<Result<K>>;
  }
}
