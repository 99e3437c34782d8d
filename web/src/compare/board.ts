/** Where a comparison is shown: its headline, any warnings, and a player of its own. */

import type { Body, Engine } from "../engine";
import type { Compared, RunSource } from "../generated";
import { Player } from "../player/player";
import { closestTarget, find, make } from "../ui/dom";
import type { GivenFile } from "../ui/files";
import { Signal } from "../ui/signal";
import "./board.css";

/** One side of a comparison: a file, or a run of the page's lab. */
export type Source = GivenFile | RunSource;

/** A row of a comparison, and the step that the second run has reached by then. */
interface Position {
  step: number;
  row?: number;
}

export class ComparisonBoard {
  readonly moved = new Signal<Position>();
  /** What the second run is called. Python also names its clock so. */
  readonly otherName: string;
  private report?: Compared;
  private player?: Player;

  /** `root` is the markup of board.html. */
  constructor(
    readonly root: HTMLElement,
    private readonly engine: Engine,
  ) {
    this.otherName = root.dataset.otherName ?? "";
    find(root, ".headline").onclick = (click) => {
      const row = closestTarget(click, "[data-row]")?.dataset.row;
      if (row) this.player?.seek(Number(row));
    };
  }

  /** `lab` is the lab of any source that is a run. */
  ask(sources: Source[], lab?: string): Promise<Compared> {
    const { named, files } = separateFiles(sources);
    const body = { sources: named, lab, otherName: this.otherName };
    return this.engine.ask("compare", body, { files });
  }

  /** Unless told, it opens at the end, where the picture shows what came of the change. */
  show(report: Compared, names: string[], at?: Position): void {
    this.report = report;
    this.root.hidden = false;
    find(this.root, ".headline").innerHTML = report.headline;
    const warnings = report.sides.flatMap(({ warning }, index) =>
      warning ? [make("p", { className: "callout" }, `${names[index]}: ${warning}`)] : [],
    );
    find(this.root, ".warnings").replaceChildren(...warnings);
    this.player ??= this.newPlayer();
    this.player.pause();
    this.player.show(report.scene, at ? this.rowOf(at) : report.scene.frames.length - 1);
  }

  seek(step: number, row?: number): void {
    this.player?.seek(this.rowOf({ step, row }));
  }

  pause(): void {
    this.player?.pause();
  }

  hide(): void {
    this.pause();
    this.root.hidden = true;
  }

  /** The second run's last step stands for the end of both. */
  private rowOf({ step, row = -1 }: Position): number {
    const steps = this.steps();
    if (steps[row] === step) return row;
    return step === steps.at(-1) ? steps.length - 1 : steps.indexOf(step);
  }

  private steps(): number[] {
    return this.report?.scene.frames.map((frame) => frame.clocks?.[this.otherName] ?? 0) ?? [];
  }

  /** Made on demand, so that a lab page has one transport until it needs two. */
  private newPlayer(): Player {
    const template = find<HTMLTemplateElement>(this.root, "template");
    template.replaceWith(template.content);
    const player = new Player(find(this.root, ".player"));
    player.moved.on(() =>
      this.moved.emit({ step: this.steps()[player.step] ?? 0, row: player.step }),
    );
    return player;
  }
}

export function askForSvg(
  engine: Engine,
  sources: Source[],
  body: Omit<Body<"compare_svg">, "sources">,
): Promise<string> {
  const { named, files } = separateFiles(sources);
  return engine.ask("compare_svg", { ...body, sources: named }, { files });
}

/** A request's body only names a file. Its bytes travel beside the body. */
function separateFiles(sources: Source[]) {
  const files = sources.flatMap((source) => ("bytes" in source ? [source.bytes] : []));
  const named = sources.map((source) => ("bytes" in source ? { name: source.name } : source));
  return { named, files };
}
