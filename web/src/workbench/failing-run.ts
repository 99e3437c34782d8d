/** A run that the learner's function got wrong, in the ordinary player. */

import type { ShownRun } from "../generated";
import { Player } from "../player/player";
import { find, findAll } from "../ui/dom";
import { save } from "../ui/save";

export class FailingRun {
  private readonly player: Player;
  private run?: ShownRun;

  constructor(private readonly root: HTMLElement) {
    this.player = new Player(find(root, ".player"));
    this.player.moved.on(() => this.fillForm());
    find(root, "[data-export]").onclick = () => this.run && save(this.run.file, this.run.replay);
  }

  show(run: ShownRun | undefined): void {
    this.run = run;
    this.root.hidden = !run;
    this.player.pause();
    if (!run) return;
    find(this.root, ".task").textContent =
      `${run.setting}. The first wrong answer is at step ${run.step}.`;
    this.player.show(run.scene, run.step);
  }

  visit(): void {
    find(this.root, "h2").focus({ preventScroll: true });
    this.root.scrollIntoView();
  }

  /** A view's own form only shows this run. To change it would be to run the code again. */
  private fillForm(): void {
    const values = this.run?.fields[this.player.step] ?? {};
    for (const control of findAll<HTMLInputElement>(this.root, "[data-field]")) {
      const value = values[control.dataset.field ?? ""];
      control.closest("[data-fields]")?.toggleAttribute("hidden", value === undefined);
      control.readOnly = true;
      control.value = value ?? "";
    }
    for (const button of findAll(this.root, ".picture button")) button.hidden = true;
  }
}
