import type { Compared } from "../generated";
import { Player } from "../player/player";
import { closestTarget, find, make } from "../ui/dom";
import { Signal } from "../ui/signal";
import "./board.css";

/** A row of a comparison, and the step that the second run has reached by then. */
interface Position {
  step: number;
  row?: number;
}

export class ComparisonBoard {
  readonly moved = new Signal<Position>();
  /** What the second run is called. Python gives the run's clock the same name. */
  readonly otherName: string;
  private report?: Compared;
  private player?: Player;

  /** `root` is the markup of board.html. */
  constructor(readonly root: HTMLElement) {
    this.otherName = root.dataset.otherName ?? "";
    find(root, ".headline").onclick = (click) => {
      const row = closestTarget(click, "[data-row]")?.dataset.row;
      if (row) this.player?.seek(Number(row));
    };
  }

  /**
   * Shows a comparison. By default it opens at the end, where the picture shows the result of the
   * change.
   */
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

  /** The player is made on demand, so that a lab page has one transport until it needs two. */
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
