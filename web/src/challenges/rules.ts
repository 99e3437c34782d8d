/**
 * Restricts the page to what its open challenge allows. This only helps the learner: grading does
 * not rely on it.
 */

import type { ChallengeData } from "../generated";
import { challengeIn, type Run, sameRun } from "../lab/link";
import type { LabPage } from "../lab/page";
import { findAll } from "../ui/dom";

export class Rules {
  private isRevealed = false;

  constructor(private readonly page: LabPage) {
    page.player.limit = () => (this.isHidingTheEnd ? this.challenge?.shown : undefined);
    page.session.loaded.on(() => this.lockForm());
  }

  get challenge(): ChallengeData | undefined {
    return challengeIn(this.page.config, this.page.state.options);
  }

  get isHidingTheEnd(): boolean {
    return this.challenge?.kind === "predict" && !this.isRevealed;
  }

  /** Applies the open challenge's restrictions, or removes them if no challenge is open. */
  impose(): void {
    const { root, settings, tabs, takeOver, player } = this.page;
    const { challenge } = this;
    const kind = challenge?.kind;
    this.setRevealed(false);
    if (this.isHidingTheEnd) player.seek(player.step);
    settings.lock("challenge", challenge?.free);
    root.classList.toggle("challenging", challenge !== undefined);
    root.classList.toggle("choosing-settings", kind === "settings");
    root.classList.toggle("writing-code", kind === "code");
    for (const tool of ["explore", "compare"]) tabs.offer(tool, challenge === undefined);
    takeOver.setOpen(kind === "schedule");
    this.lockForm();
  }

  /** Whether a run keeps all that the challenge fixes. */
  allow(run: Run): boolean {
    if (!this.challenge || this.challenge.kind === "code") return true;
    const { start, kind, free } = this.challenge;
    if (kind === "predict" || run.file !== undefined) return sameRun(run, start);
    const names = Object.keys({ ...run.params, ...start.params });
    return names.every((name) => free.includes(name) || run.params[name] === start.params[name]);
  }

  /** Shows the rest of a run that has been predicted. */
  reveal(step: number): void {
    this.setRevealed(true);
    this.page.player.seek(step);
  }

  private setRevealed(isRevealed: boolean): void {
    this.isRevealed = isRevealed;
    this.page.root.classList.toggle("predicting", this.isHidingTheEnd);
  }

  /** The reader's own moves would change the run's settings. */
  private lockForm(): void {
    const { root } = this.page.player;
    const locked = this.challenge !== undefined;
    for (const field of findAll<HTMLInputElement>(root, "[data-field]")) field.readOnly = locked;
    for (const button of findAll<HTMLButtonElement>(root, "[data-action], [data-clear]")) {
      button.disabled = locked;
    }
  }
}
