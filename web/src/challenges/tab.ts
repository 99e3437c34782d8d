/** The Challenges tab: the list, and the one challenge that is open. */

import { Checker } from "../explore/checker";
import { DEFAULT_RUN } from "../lab/link";
import type { LabPage } from "../lab/page";
import type { State } from "../lab/state";
import { find, findAll } from "../ui/dom";
import { offer, warn } from "../ui/notices";
import type { LoadHandIns } from "./answer-importer";
import type { Card } from "./card";
import { CodeCard } from "./code-card";
import { mountHandIn } from "./hand-in";
import { solvedText } from "./progress";
import { Rules } from "./rules";
import { RunCard } from "./run-card";
import "./challenges.css";

export function mountChallenges(page: LabPage, loadHandIns: LoadHandIns): void {
  const { root, config, session, state, tabs, player, progress, engine } = page;
  if (config.challenges.length === 0) return;
  const list = find(root, ".challenge-list");
  const rules = new Rules(page);
  const checker = new Checker(engine);
  const cards = config.challenges.map((challenge) =>
    challenge.kind === "code"
      ? new CodeCard(challenge, page)
      : new RunCard(challenge, page, rules, checker),
  );
  const linkTo = (card: Card) => find(list, `[data-opens="${card.id}"]`);
  let current: Card | undefined;
  let openedStep = 0;

  cards.forEach((card, index) => {
    linkTo(card).onclick = (click) => {
      if (click.ctrlKey || click.metaKey || click.shiftKey) return;
      click.preventDefault();
      go(card);
    };
    find(card.element, "[data-leave]").onclick = () => go(undefined);
    find(card.element, "[data-onward]").onclick = () => go(cards[index + 1]);
  });
  state.opened.on(follow);
  state.failed.on(holdToTheRules);
  tabs.picked.on((tab) => {
    if (current && tab !== "challenges")
      offer("You have left the challenge.", "Return", leave(tab));
  });
  tabs.changed.on((tab) => tab === "challenges" && player.pause());
  progress.changed.on(() => {
    showProgress();
    // An answer that came with the link is judged after the link has opened.
    if (rules.isHidingTheEnd) current?.resume(openedStep);
  });
  showProgress();
  mountHandIn(find(root, "#challenges-panel"), progress, loadHandIns);

  /** Opens a card, or the list, when the reader asks. */
  function go(card: Card | undefined): void {
    if (card) {
      const { start, shown } = card.challenge;
      const options = { challenge: card.id, tab: "challenges" };
      state.visit({ run: start, step: shown, options });
    } else leave("challenges");
    find(card?.element ?? list, "h2").focus();
  }

  /** Leaves the challenge, and returns a function that goes back to the attempt. */
  function leave(tab: string): () => void {
    // The run that was to be predicted must not be left behind to play.
    const another = rules.isHidingTheEnd ? { run: DEFAULT_RUN } : {};
    return state.visit({ ...another, options: { challenge: undefined, tab } });
  }

  function follow({ step }: State): void {
    const id = state.options.challenge?.trim().toLowerCase();
    const card = cards.find((other) => other.id === id);
    if (id !== undefined) state.set({ challenge: card?.id, tab: "challenges" });
    if (id !== undefined && !card) {
      warn(`There is no challenge “${id.slice(0, 60)}” in this lab. Choose one below.`);
    }
    if (!card && !current) return;
    current?.reset();
    current = card;
    list.hidden = card !== undefined;
    for (const other of cards) other.element.hidden = other !== card;
    rules.impose();
    holdToTheRules();
    openedStep = step;
    card?.resume(step);
  }

  function holdToTheRules(): void {
    if (!rules.allow(session.wanted)) current?.begin().catch(warn);
  }

  function showProgress(): void {
    const solved = cards.filter((card) => card.solution !== undefined);
    find(list, "[data-count]").textContent = solvedText(solved.length, cards.length);
    for (const card of cards) {
      find(card.element, "[data-recall]").hidden = (card.solution ?? null) === null;
      const marks = findAll(card.element, ".badge");
      for (const mark of [...marks, find(linkTo(card), ".badge")]) {
        mark.hidden = !solved.includes(card);
      }
    }
  }
}
