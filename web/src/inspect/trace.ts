/** An open trace, which the worker keeps, and the windows of its steps that the player shows. */

import type { Body, Engine, Kind, Result } from "../engine";
import type { Scene } from "../generated";
import type { Player } from "../player/player";
import { readData } from "../ui/dom";
import type { GivenFile } from "../ui/files";
import { warn } from "../ui/notices";

let lastId = 0;

export class Trace {
  filter = { search: "", kind: "" };
  private readonly id = ++lastId;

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

/** The next window is requested this many steps before an edge, so that play never stalls. */
const MARGIN = 8;

export class WindowLoader {
  private current?: { trace: Trace; scene: Scene };
  private loading = false;

  constructor(private readonly player: Player) {
    player.moved.on(() => this.loadNearby());
  }

  /** The trace's own number for the step on screen. */
  get step(): number {
    const { frames = [], window } = this.current?.scene ?? {};
    const index = Math.max(0, this.player.step - (window?.first ?? 0));
    return (frames[index] ?? frames.at(-1))?.clocks?.[""] ?? 0;
  }

  load(trace: Trace, scene: Scene, position: number): void {
    this.current = { trace, scene };
    this.player.show(scene, position);
  }

  /** Loads the window around the player. It makes one request at a time, so a drag queues none. */
  async loadNearby(): Promise<void> {
    const { current, player } = this;
    const reach = [
      Math.max(0, player.step - MARGIN),
      Math.min(player.step + MARGIN, player.lastStep),
    ];
    if (!current || this.loading || reach.every((step) => player.holds(step))) return;
    this.loading = true;
    const scene = await current.trace.ask("trace.window", { position: player.step }).catch(warn);
    this.loading = false;
    if (this.current !== current) this.loadNearby();
    else if (scene) this.load(current.trace, scene, player.step);
  }
}
