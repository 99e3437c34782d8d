/** What every challenge's card has: its hints, its buttons, and Python's verdict on an answer. */

import type { ChallengeData } from "../generated";
import type { LabPage } from "../lab/page";
import { closestTarget, find, findAll, setAvailable } from "../ui/dom";
import { warn } from "../ui/notices";
import type { Answer } from "./progress";

export abstract class Card {
  readonly id: string;
  readonly element: HTMLElement;
  protected readonly result: HTMLElement;

  constructor(
    readonly challenge: ChallengeData,
    protected readonly page: LabPage,
  ) {
    this.element = find(page.root, `[data-challenge="${challenge.id}"]`);
    this.id = challenge.id;
    this.result = this.part(".result");
    this.element.onclick = (click) => {
      if (closestTarget(click, "[data-check]")) this.check();
      if (closestTarget(click, "[data-cancel]")) this.cancel();
      if (closestTarget(click, "[data-hint]")) this.hint();
      if (closestTarget(click, "[data-again]")) this.begin().catch(warn);
      if (closestTarget(click, "[data-recall]")) this.recall().catch(warn);
    };
  }

  get solution(): Answer | null | undefined {
    return this.page.progress.solution(this.page.config.lab, this.id, this.challenge.edition);
  }

  /** Goes back to what the challenge starts from. */
  abstract begin(): Promise<void>;
  /** The card has been opened, at this step of the page's run. */
  abstract resume(step: number): void;
  /** The card is being left. */
  abstract reset(): void;
  protected abstract check(): Promise<void>;
  protected abstract cancel(): void;
  protected abstract recall(): Promise<void>;

  protected record(answer: Answer, solved: boolean): void {
    const { config, root, progress } = this.page;
    const { id, edition } = this.challenge;
    const standing = solved ? "solved" : "missed";
    progress.attempt({ lab: config.lab, challenge: id, edition, answer, standing });
    root.dispatchEvent(new CustomEvent("statelab:challenge", { detail: { id, solved } }));
  }

  protected say(text: string, state: "" | "problem" | "missed" | "solved" = ""): void {
    this.result.dataset.state = text && (state || "busy");
    this.part("[data-judgement]").textContent = text;
    this.part("[data-explanation]").hidden = state !== "solved";
    this.part("[data-onward]").hidden = state !== "solved";
    this.part("[data-evidence]").hidden = true;
    this.part("[data-progress]").textContent = "";
    this.part("[data-cancel]").hidden = this.result.dataset.state !== "busy";
  }

  protected part(selector: string): HTMLElement {
    return find(this.element, selector);
  }

  private hint(): void {
    const [next, ...rest] = findAll(this.element, ".hints [hidden]");
    if (next) next.hidden = false;
    const button = this.part("[data-hint]");
    button.textContent = rest.length > 0 ? "Another hint" : "No more hints";
    setAvailable(button, rest.length > 0);
  }
}
