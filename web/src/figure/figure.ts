/** A lesson's small player. Its `Session` has no Python, and opens only runs that the build drew. */

import type { FigureData, FigureIndex, FigureRun, Variant } from "../generated";
import { type Display, type Landing, type SceneSource, Session } from "../lab/session";
import { Player } from "../player/player";
import { loadData } from "../ui/assets";
import { find, findAll, prefersStillness } from "../ui/dom";
import { warn } from "../ui/notices";
import { Signal } from "../ui/signal";
import { bringIntoView } from "./question";
import { reserveSpace } from "./spacers";
import "./figure.css";

/** Opens a run at the step where playing would stop. */
export const AT_REST = Infinity;

/** A wider diagram would have to shrink too much, or scroll. */
const WIDEST_IN_COLUMN = 800;
/** Only one figure plays at a time. */
const started = new Signal<Figure>();

/** The session asks this only for a run whose asset did not arrive. */
const NO_PYTHON: SceneSource<FigureRun> = {
  changed: new Signal(),
  failure: null,
  ask: () => Promise.reject(new Error("This run did not load. Check the connection, or reload.")),
};

export class Figure implements Display<FigureRun> {
  /** The list of the figure's runs has arrived. */
  readonly indexed = new Signal<FigureIndex>();
  readonly data: FigureData;
  readonly player: Player;
  readonly session: Session<FigureRun>;
  readonly warn = warn;
  scene: FigureRun;
  index?: FigureIndex;
  /** The run that a choice of settings opens. A slider replaces this, to keep its position. */
  runOf = (variant: Variant): number => variant.run;

  private readonly prebuilt: FigureIndex["runs"] = [];
  private readonly assets = new Map<string, Promise<unknown>>();

  /** `root` is the markup of lesson-figure.html. */
  constructor(readonly root: HTMLElement) {
    this.data = JSON.parse(find(root, "script").textContent ?? "");
    const { first, picture, step, opensAtRest } = this.data;
    this.scene = first;
    this.player = new Player(find(root, ".player"));
    this.player.showsWholeLength = true;
    const config = { lab: "", defaults: {}, onChange: "stay", wantsFigures: true } as const;
    this.session = new Session<FigureRun>({ ...config, prebuilt: this.prebuilt }, NO_PYTHON, this);

    reserveSpace(this.player.root, first.reserved);
    root.classList.toggle("wide", first.reserved.across.width > WIDEST_IN_COLUMN);
    // The empty picture reserves space for every run. Each later picture only fills its slots.
    this.player.show({ ...first });
    if (picture) first.picture = picture;
    this.followPlayer();
    this.mountSettings();
    this.show({ scene: first }, opensAtRest ? AT_REST : step);
  }

  get step(): number {
    return this.player.step;
  }

  get hasEnded(): boolean {
    return this.step === this.scene.frames.length - 1;
  }

  /** What the figure offers under the settings on screen. */
  get variant(): Variant | undefined {
    return this.variantOf(this.scene.values);
  }

  variantOf(values: Record<string, string>): Variant | undefined {
    return this.index?.variants.find((variant) => sameValues(variant.values, values));
  }

  /** Fetches the list of the figure's runs, and the picture of the first. */
  async load(): Promise<FigureIndex> {
    const index = await this.asset<FigureIndex>(this.data.index);
    if (this.index) return index;
    this.index = index;
    this.prebuilt.push(...index.runs);
    if (!this.data.picture) {
      this.data.first.picture = index.picture;
      this.player.show({ ...this.scene }, this.step);
    }
    this.indexed.emit(index);
    return index;
  }

  /** Fetches every run, so that each later change is drawn in the same frame. */
  async loadAll(): Promise<void> {
    const { runs } = await this.load();
    await Promise.all(runs.slice(1).map(({ asset }) => this.fetch(asset)));
  }

  /** Shows one of the index's runs. False if it did not load, or a newer request replaced it. */
  async open(number: number, landing: Landing): Promise<boolean> {
    try {
      const listed = (await this.load()).runs[number];
      return listed !== undefined && (await this.session.open(listed.run, landing));
    } catch (error) {
      warn(error);
      return false;
    }
  }

  async fetch(place: string): Promise<FigureRun> {
    const [name = "", number] = place.split("#");
    return (await this.asset<FigureRun[]>(name))[Number(number)] as FigureRun;
  }

  show({ scene }: { scene: FigureRun }, landing: Landing): void {
    const step = this.stepOf(landing);
    this.scene = scene;
    this.player.pause();
    this.player.show(scene, step === AT_REST ? scene.rest : step);
    // The reader has not seen how the run got here, so Play and a clicker begin at its start.
    this.root.toggleAttribute("data-at-rest", step === AT_REST);
    if (landing !== "play") return;
    this.player.playOn();
    bringIntoView(this.player);
  }

  private stepOf(landing: Landing): number {
    if (landing === "play") return prefersStillness() ? AT_REST : 0;
    if (landing !== "stay") return landing;
    // A reader who has seen one outcome wants to see how the next differs, and at once.
    const { byHandUntil, opensAtRest, step } = this.data;
    const showsOutcome = opensAtRest || this.step >= this.scene.rest;
    return showsOutcome && byHandUntil === undefined ? AT_REST : step;
  }

  /** An asset is fetched once, or again after a failure. */
  private asset<Data>(name: string): Promise<Data> {
    const loading = this.assets.get(name) ?? loadData(name);
    this.assets.set(name, loading);
    loading.catch(() => this.assets.delete(name));
    return loading as Promise<Data>;
  }

  private followPlayer(): void {
    const { root, player } = this;
    const link = find<HTMLAnchorElement>(root, "[data-open]");
    let shown = player.step;
    player.moved.on(() => {
      const { step } = player;
      if (step !== shown) root.removeAttribute("data-at-rest");
      if (step !== shown && step === this.scene.rest) player.pause();
      shown = step;
      root.dataset.step = String(step);
      root.dataset.verdict = this.scene.verdict;
      link.hash = [this.scene.link, `step=${step}`].filter(Boolean).join("&");
    });
    player.toggled.on(() => {
      if (!player.playing) return;
      started.emit(this);
      if (!root.hasAttribute("data-at-rest")) return;
      root.removeAttribute("data-at-rest");
      player.seek(0);
      player.play();
    });
    started.on((other) => other === this || player.pause());
    const pauseOutOfSight = (seen: IntersectionObserverEntry[]) =>
      seen.at(-1)?.isIntersecting || player.pause();
    new IntersectionObserver(pauseOutOfSight).observe(find(root, ".screen"));
  }

  /** A changed setting shows its run, and leaves it to the reader to press Play. */
  private mountSettings(): void {
    const inputs = findAll<HTMLInputElement>(this.root, "[data-control-of]");
    const showValues = () => {
      const { wanted, scene } = this.session;
      for (const input of inputs) {
        const name = input.dataset.controlOf ?? "";
        input.checked = wanted.params[name] === input.value;
        input.disabled = Boolean(scene.idle[name]);
        input.title = scene.idle[name] ?? "";
      }
    };
    const change = async () => {
      await this.load().catch(warn);
      const chosen = inputs.filter((input) => input.checked);
      const values = Object.fromEntries(chosen.map((it) => [it.dataset.controlOf, it.value]));
      const variant = this.variantOf(values);
      if (variant) await this.open(this.runOf(variant), "stay");
      showValues();
    };
    for (const input of inputs) input.onchange = change;
    showValues();
  }
}

export function sameValues(one: Record<string, string>, other: Record<string, string>): boolean {
  return Object.entries(one).every(([name, value]) => other[name] === value);
}
