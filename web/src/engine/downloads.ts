/** Fetches a runtime's files, all at once, and counts the bytes as they come. */

import type { Download } from "../generated";
import { EngineFailure } from "./errors";
import type { Runtime } from "./protocol";
import { reasons, whyScriptFailed } from "./reasons";

export class Downloads {
  private total = 0;
  private received = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly onProgress: (fraction: number) => void,
  ) {}

  /** A file's content, inflated if it is gzipped. */
  async bytes(file: Download): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = await this.read(file, await this.open(file));
    if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
    const inflated = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(inflated).arrayBuffer());
  }

  /** Compiles while it downloads, if the host gives the right type. */
  async wasm(file: Download): Promise<WebAssembly.Module> {
    const response = await this.open(file);
    const streamed = WebAssembly.compileStreaming(response.clone()).catch(() => undefined);
    const bytes = await this.read(file, response);
    return (await streamed) ?? WebAssembly.compile(bytes);
  }

  async script<Exports>(file: Download): Promise<Exports> {
    const url = new URL(file.name, this.runtime.base);
    this.total += file.size;
    const exports = await import(url.href).catch(async () => {
      // The security policy is not the cause, since it let this worker load from the same folder.
      const reason = await whyScriptFailed(file, this.runtime.base);
      throw new EngineFailure(reason ?? reasons.unreachable(file.name));
    });
    this.count(file.size);
    return exports;
  }

  private async open(file: Download): Promise<Response> {
    this.total += file.size;
    const response = await fetch(new URL(file.name, this.runtime.base)).catch(() => {
      throw new EngineFailure(reasons.unreachable(file.name));
    });
    if (!response.ok) throw new EngineFailure(reasons.refused(file.name, response.status));
    return response;
  }

  private async read(file: Download, response: Response): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(file.size);
    const reader = response.body?.getReader();
    let length = 0;
    while (reader) {
      const { value } = await reader.read().catch(() => {
        throw new EngineFailure(reasons.unreachable(file.name));
      });
      if (!value) break;
      length += value.length;
      if (length > file.size) break;
      bytes.set(value, length - value.length);
      this.count(value.length);
    }
    // Some hosts answer for a missing file with a page, and status 200.
    if (length !== file.size) throw new EngineFailure(reasons.damaged(file.name));
    return bytes;
  }

  private count(size: number): void {
    this.received += size;
    this.onProgress(this.received / this.total);
  }
}
