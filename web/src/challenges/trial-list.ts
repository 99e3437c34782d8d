/** How each trial of a code challenge went, and one run of one of them in the ordinary player. */

import type { TrialResult } from "../generated";
import { Player } from "../player/player";
import { find, findAll } from "../ui/dom";

export class TrialList {
  private readonly rows: HTMLElement[];
  private readonly watch: HTMLElement;
  private player?: Player;

  /** `mark` is told the line that the run on screen fails at. */
  constructor(
    card: HTMLElement,
    private readonly mark: (line: number | null) => void,
  ) {
    this.rows = findAll(card, ".trials > li");
    this.watch = find(card, ".watch");
  }

  /** With no results, the trials are only listed. */
  show(results: TrialResult[]): void {
    this.rows.forEach((row, index) => {
      const trial = results[index];
      row.classList.toggle("warning", Boolean(trial?.reason));
      row.classList.toggle("good", trial?.reason === "");
      find(row, "[data-headline]").textContent = trial?.headline ?? "";
      find(row, "[data-reason]").textContent = trial?.reason ?? "";
      const button = find(row, "button");
      button.hidden = !trial;
      button.onclick = () => trial && this.visit(trial);
    });
    this.player?.pause();
    this.watch.hidden = true;
    const failed = results.find((trial) => trial.reason);
    if (failed) this.load(failed, failed.scene.frames.length - 1);
  }

  private visit(trial: TrialResult): void {
    this.load(trial, 0).play();
    find(this.watch, "h3").focus({ preventScroll: true });
    this.watch.scrollIntoView();
  }

  private load({ title, reason, line, scene }: TrialResult, step: number): Player {
    this.watch.hidden = false;
    find(this.watch, "h3").textContent = `${title}: ${reason ? "what goes wrong" : "one run"}`;
    if (!this.player) {
      this.watch.append(find<HTMLTemplateElement>(this.watch, "template").content);
      this.player = new Player(find(this.watch, ".player"));
    }
    this.player.pause();
    this.player.show(scene, step);
    this.mark(line);
    return this.player;
  }
}
