/** A challenge whose answer is about the page's run: a prediction, a schedule, or settings. */

import type { Checker } from "../explore/checker";
import type { ChallengeData, Judged } from "../generated";
import type { LabPage } from "../lab/page";
import { closestTarget, findAll } from "../ui/dom";
import { tell, warn } from "../ui/notices";
import { Card } from "./card";
import type { Answer } from "./progress";
import type { Rules } from "./rules";

export class RunCard extends Card {
  /** The answer that the result is about, as JSON. */
  private checked?: string;
  private checking = new AbortController();

  constructor(
    challenge: ChallengeData,
    page: LabPage,
    private readonly rules: Rules,
    private readonly checker: Checker,
  ) {
    super(challenge, page);
    const { element } = this;
    // This is not a form, because a sandboxed frame may refuse to submit one.
    element.onkeydown = (event) => {
      if (event.key === "Enter" && closestTarget(event, "input")) this.check();
    };
    element.oninput = () => this.dropStaleResult();
    page.settings.form.addEventListener("input", () => this.dropStaleResult());
    page.session.waited.on(() => this.dropStaleResult());
    page.player.moved.on(() => this.followPlayer());
  }

  /** Loads the run that the challenge starts from. */
  async begin(): Promise<void> {
    const { start, shown } = this.challenge;
    this.reset();
    await this.page.session.open(start, shown);
  }

  reset(): void {
    this.dropResult();
    this.fill("");
  }

  /** A prediction that was solved stays revealed, when its page is opened past what it shows. */
  resume(step: number): void {
    const { solution, challenge } = this;
    if (typeof solution !== "string" || step <= challenge.shown) return;
    this.fill(solution);
    this.say("Solved.", "solved");
    this.rules.reveal(step);
  }

  private get answer(): Answer {
    const { kind, free } = this.challenge;
    const { schedule, values } = this.page.session.scene;
    if (kind === "schedule") return schedule;
    if (kind === "settings") return Object.fromEntries(free.map((n) => [n, values[n] ?? ""]));
    return this.element.querySelector<HTMLInputElement>("[type=number], :checked")?.value ?? "";
  }

  protected async check(): Promise<void> {
    this.checking.abort();
    this.checking = new AbortController();
    const { signal } = this.checking;
    this.say(
      this.page.engine.status === "ready" ? "Checking…" : "Checking, once Python has started…",
    );
    try {
      await this.page.session.arrived();
      if (!signal.aborted) await this.judge(signal);
    } catch (error) {
      if (!signal.aborted) this.say((error as Error).message, "problem");
    }
  }

  private async judge(signal: AbortSignal): Promise<void> {
    const { config, settings } = this.page;
    const { definition } = this.challenge;
    const { answer } = this;
    const unaccepted = settings.unaccepted?.labels?.[0]?.textContent?.trim();
    if (unaccepted) throw new Error(`Give “${unaccepted}” a value that it can take, then check.`);
    if (answer === "") throw new Error("Make a prediction first.");
    this.checked = JSON.stringify(answer);
    const request = { lab: config.lab, challenge: definition, answer };
    const judgement = await this.checker.ask("challenge.judge", request, signal, (report) => {
      if ("text" in report) this.part("[data-progress]").textContent = `${report.text}…`;
    });
    this.record(answer, judgement.solved);
    this.announce(judgement);
  }

  private announce({ solved, text, counterexample }: Judged): void {
    const { session, player } = this.page;
    const { kind } = this.challenge;
    const sentence = `${solved ? "Solved." : "Not yet."} ${text}`;
    this.say(sentence, solved ? "solved" : "missed");
    const evidence = this.part("[data-evidence]");
    evidence.hidden = counterexample === null;
    evidence.onclick = () => {
      const schedule = counterexample ?? [];
      session.open({ ...session.scene.run, schedule }, schedule.length).catch(warn);
    };
    if (kind === "predict" && solved) this.rules.reveal(session.scene.schedule.length);
    if (kind === "schedule") player.seek(player.lastStep);
    // Someone who is choosing moves may have scrolled this card out of sight.
    if (this.result.getBoundingClientRect().top < 0) {
      tell(sentence, "Show", () => this.result.focus());
    }
  }

  /** A schedule of the learner's own is checked as soon as it has been played to its end. */
  private followPlayer(): void {
    const { session, player, takeOver } = this.page;
    if (this.element.hidden || this.rules.challenge !== this.challenge) return;
    this.dropStaleResult();
    const { run } = session.scene;
    const isChosen = run.schedule.length > 0 || takeOver.hasChosen;
    const isOwn = this.challenge.kind === "schedule" && isChosen;
    const ended = player.step === player.lastStep;
    if (isOwn && ended && this.checked === undefined && this.rules.allow(run)) this.check();
  }

  private dropStaleResult(): void {
    if (this.checked === undefined) return;
    const isOnScreen =
      this.checked === JSON.stringify(this.answer) && !this.page.settings.unaccepted;
    if (!isOnScreen || this.page.session.waiting) this.dropResult();
  }

  private dropResult(): void {
    this.checking.abort();
    this.checked = undefined;
    this.say("");
  }

  protected cancel(): void {
    this.checking.abort();
    this.say("You cancelled the check.", "problem");
    this.result.focus();
  }

  protected async recall(): Promise<void> {
    const { solution = "" } = this;
    const { params } = this.challenge.start;
    const { session } = this.page;
    if (typeof solution === "string") this.fill(solution);
    else if (Array.isArray(solution)) await session.open({ params, schedule: solution });
    else await session.open({ params: { ...params, ...solution }, schedule: [] });
    await this.check();
  }

  private fill(prediction: string): void {
    for (const input of findAll<HTMLInputElement>(this.element, "input")) {
      if (input.type === "radio") input.checked = input.value === prediction;
      else input.value = prediction;
    }
  }
}
