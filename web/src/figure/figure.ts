/** A lesson's small player, whose runs were all drawn ahead of time. */

import type { FigureData, FigureRun } from "../generated";
import { Player } from "../player/player";
import { loadData } from "../ui/assets";
import { find, prefersStillness } from "../ui/dom";
import { Signal } from "../ui/signal";
import { keepRoom } from "./room";
import "./figure.css";

/** Only one figure plays at a time. */
const started = new Signal<Figure>();

export class Figure {
  /** All its runs have arrived. */
  readonly fetched = new Signal<FigureRun[]>();
  readonly data: FigureData;
  readonly player: Player;
  run: FigureRun;
  private loading?: Promise<FigureRun[]>;

  /** `root` is the markup of lesson-figure.html. */
  constructor(readonly root: HTMLElement) {
    this.data = JSON.parse(find(root, "script").textContent ?? "");
    this.run = this.data.first;
    const player = new Player(find(root, ".player"));
    this.player = player;
    player.showsWholeLength = true;
    keepRoom(player.root, this.data.room);
    root.style.setProperty("--diagram-width", `${this.data.room.width / 16}rem`);
    player.moved.on(() => this.showPlace());
    player.toggled.on(() => player.playing && started.emit(this));
    started.on((other) => other === this || player.pause());
    new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting || player.pause()).observe(root);
    this.show(this.run, this.data.step);
  }

  get hasEnded(): boolean {
    return this.player.step === this.run.scene.frames.length - 1;
  }

  show(run: FigureRun, step: number): void {
    this.run = run;
    this.player.show(run.scene, step);
  }

  /** After something that the reader did. Under reduced motion they step on by themselves. */
  playOn(): void {
    if (!this.hasEnded && !prefersStillness()) this.player.play();
  }

  /** Every run that it can reach. They are fetched once, or again after a failure. */
  runs(): Promise<FigureRun[]> {
    this.loading ??= this.fetch().catch((error) => {
      this.loading = undefined;
      throw error;
    });
    return this.loading;
  }

  private async fetch(): Promise<FigureRun[]> {
    const { first, more } = this.data;
    const runs = [first, ...(more ? await loadData<FigureRun[]>(more) : [])];
    this.fetched.emit(runs);
    return runs;
  }

  private showPlace(): void {
    const { step } = this.player;
    this.root.dataset.step = String(step);
    const link = this.root.querySelector<HTMLAnchorElement>("[data-open]");
    if (link) link.hash = [this.run.link, `step=${step}`].filter(Boolean).join("&");
  }
}
