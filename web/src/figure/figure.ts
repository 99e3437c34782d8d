/** A lesson's small player, whose runs were all drawn ahead of time. */

import type { FigureData, FigureRun } from "../generated";
import { Player } from "../player/player";
import { loadData } from "../ui/assets";
import { find } from "../ui/dom";
import { Signal } from "../ui/signal";
import { parseObject, Store, shelfOfThisTab } from "../ui/storage";
import { keepRoom } from "./room";
import "./figure.css";

/** A wider diagram would have to shrink too much, or scroll. */
const WIDEST_IN_COLUMN = 800;
/** Only one figure plays at a time. */
const started = new Signal<Figure>();
const answers = new Store(`statelab.guess.${location.pathname}.`, shelfOfThisTab);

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
    root.classList.toggle("wide", this.data.room.width > WIDEST_IN_COLUMN);
    player.moved.on(() => this.showPlace());
    player.toggled.on(() => player.playing && started.emit(this));
    started.on((other) => other === this || player.pause());
    new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting || player.pause()).observe(root);
    this.show(this.run, this.data.step);
  }

  get hasEnded(): boolean {
    return this.player.step === this.run.scene.frames.length - 1;
  }

  /** What follows it, up to the next heading or the next question. */
  get explanation(): HTMLElement[] {
    const after = (element: Element): HTMLElement[] => {
      const next = element.nextElementSibling;
      const isOver = next?.matches("h2, h3, h4, h5, h6, .onward, :has(.guesses)");
      return next instanceof HTMLElement && !isOver ? [next, ...after(next)] : [];
    };
    return after(this.root);
  }

  /** A reader who reloads, or comes back from a link, is not asked again. */
  remember(answer: object): void {
    answers.write(this.key, JSON.stringify(answer));
  }

  get remembered(): Record<string, unknown> {
    return parseObject(answers.read().get(this.key));
  }

  show(run: FigureRun, step: number): void {
    this.run = run;
    this.player.show(run.scene, step);
  }

  /** Every run that it can reach. They are fetched once, or again after a failure. */
  runs(): Promise<FigureRun[]> {
    this.loading ??= this.fetch().catch((error) => {
      this.loading = undefined;
      throw error;
    });
    return this.loading;
  }

  private get key(): string {
    return `${this.root.getAttribute("aria-label")}.${find(this.root, ".question").textContent}`;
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
