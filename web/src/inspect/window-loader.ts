/** Feeds the player one window of a trace after another. */

import type { Scene } from "../generated";
import type { Player } from "../player/player";
import { warn } from "../ui/notices";
import type { Trace } from "./trace";

/** The next window is sent for when the player is this near an edge, so that play never stalls. */
const MARGIN = 8;

export class WindowLoader {
  private current?: { trace: Trace; scene: Scene };
  private asking = false;

  constructor(private readonly player: Player) {
    player.moved.on(() => this.keepUp());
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

  /** One question at a time, so that a drag of the scrubber queues no work. */
  async keepUp(): Promise<void> {
    const { current, player } = this;
    const reach = [
      Math.max(0, player.step - MARGIN),
      Math.min(player.step + MARGIN, player.lastStep),
    ];
    if (!current || this.asking || reach.every((step) => player.holds(step))) return;
    this.asking = true;
    const scene = await current.trace.ask("trace.window", { position: player.step }).catch(warn);
    this.asking = false;
    if (this.current !== current) this.keepUp();
    else if (scene) this.load(current.trace, scene, player.step);
  }
}
