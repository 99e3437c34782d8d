/** The Challenges tab: the list, and the one challenge that is open. */

import { Checker } from "../explore/checker";
import type { ChallengeData } from "../generated";
import type { LabPage } from "../lab/page";
import { DEFAULT_RUN } from "../lab/run";
import type { State } from "../lab/state";
import { find, findAll, readData } from "../ui/dom";
import { offer, warn } from "../ui/notices";
import { AnswerImporter } from "./answer-importer";
import { Card } from "./card";
import { mountHandIn } from "./hand-in";
import { solvedText } from "./progress";
import { Rules } from "./rules";
import "./challenges.css";

export function mountChallenges(page: LabPage): void {
  const importer = new AnswerImporter(page, page.progress, new Checker(page.engine));
  if (page.config.starts.length === 0) return;
  new ChallengesTab(page, readData<ChallengeData[]>("challenge-data"));
  mountHandIn(find(page.root, "#challenges-panel"), page.progress, importer);
}

class ChallengesTab {
  private readonly list: HTMLElement;
  private readonly rules: Rules;
  private readonly cards: Card[];
  private current?: Card;
  private openedStep = 0;

  constructor(
    private readonly page: LabPage,
    challenges: ChallengeData[],
  ) {
    const { root, state, tabs, player, progress, engine } = page;
    const checker = new Checker(engine);
    this.list = find(root, ".challenge-list");
    this.rules = new Rules(page, challenges);
    this.cards = challenges.map((challenge) => {
      const element = find(root, `[data-challenge="${challenge.id}"]`);
      return new Card(element, challenge, page, this.rules, checker);
    });
    this.cards.forEach((card, index) => {
      this.linkTo(card).onclick = (click) => {
        if (click.ctrlKey || click.metaKey || click.shiftKey) return;
        click.preventDefault();
        this.go(card);
      };
      find(card.element, "[data-leave]").onclick = () => this.go(undefined);
      find(card.element, "[data-onward]").onclick = () => this.go(this.cards[index + 1]);
    });
    state.opened.on((opened) => this.follow(opened));
    state.failed.on(() => this.holdToTheRules());
    tabs.picked.on((tab) => {
      if (tab === "challenges" || !this.current) return;
      offer("You have left the challenge.", "Return", this.leave(tab));
    });
    tabs.changed.on((tab) => tab === "challenges" && player.pause());
    progress.changed.on(() => {
      this.showProgress();
      // An answer that came with the link is judged after the link has opened.
      if (this.rules.isHidingTheEnd) this.current?.resume(this.openedStep);
    });
    this.showProgress();
  }

  /** Opens a card, or the list, at the reader's wish. */
  private go(card: Card | undefined): void {
    if (card) {
      const { start, shown } = card.challenge;
      const options = { challenge: card.id, tab: "challenges" };
      this.page.state.visit({ run: start, step: shown, options });
    } else this.leave("challenges");
    find(card?.element ?? this.list, "h2").focus();
  }

  /** Returns the way back to the attempt. */
  private leave(tab: string): () => void {
    // The run that was to be predicted must not be left behind to play.
    const another = this.rules.isHidingTheEnd ? { run: DEFAULT_RUN } : {};
    return this.page.state.visit({ ...another, options: { challenge: undefined, tab } });
  }

  private follow({ step }: State): void {
    const { state } = this.page;
    const id = state.options.challenge?.trim().toLowerCase();
    const card = this.cards.find((other) => other.id === id);
    if (id !== undefined) state.set({ challenge: card?.id, tab: "challenges" });
    if (id !== undefined && !card) {
      warn(`There is no challenge “${id.slice(0, 60)}” in this lab. Choose one below.`);
    }
    if (!card && !this.current) return;
    this.current?.reset();
    this.current = card;
    this.list.hidden = card !== undefined;
    for (const other of this.cards) other.element.hidden = other !== card;
    this.rules.impose();
    this.holdToTheRules();
    this.openedStep = step;
    card?.resume(step);
  }

  private holdToTheRules(): void {
    if (!this.rules.allow(this.page.session.wanted)) this.current?.begin().catch(warn);
  }

  private showProgress(): void {
    const solved = this.cards.filter((card) => card.solution !== undefined);
    find(this.list, "[data-count]").textContent = solvedText(solved.length, this.cards.length);
    for (const card of this.cards) {
      const marks = findAll(card.element, ".badge, [data-recall]");
      for (const mark of [...marks, find(this.linkTo(card), ".badge")]) {
        mark.hidden = !solved.includes(card);
      }
    }
  }

  private linkTo(card: Card): HTMLElement {
    return find(this.list, `[data-opens="${card.id}"]`);
  }
}
