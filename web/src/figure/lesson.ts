/** A lesson's figures, and the text that waits for the reader's answer to one. */

import type { Prediction } from "../generated";
import { find, findAll } from "../ui/dom";
import { Signal } from "../ui/signal";
import { parseObject, Store, storageOfThisTab } from "../ui/storage";
import { mountByHand } from "./by-hand";
import { AT_REST, Figure } from "./figure";
import { conceal, Question } from "./question";
import { mountSlider, mountTiles } from "./time-line";

/** A reader who reloads, or comes back from a link, is not asked again. */
const answers = new Store(`statelab.guess.${location.pathname}.`, storageOfThisTab);

export class Lesson {
  /** A figure has been set up. */
  readonly mounted = new Signal<Figure>();
  /** The figure that an embed shows in place of its lab. */
  alone?: Figure;
  private readonly figures = new Map<HTMLElement, Figure>();
  /** Until the lesson is shown, its figures are empty, so that the page has only one player. */
  private readonly contents = new Map<HTMLElement, Element[]>();
  /** Marks the place in the lesson of the figure that is shown alone. */
  private readonly gap = new Text();

  constructor(panel: HTMLElement) {
    for (const root of findAll(panel, "[data-figure]")) {
      this.contents.set(root, [...root.children]);
      root.replaceChildren();
      root.removeAttribute("data-figure");
    }
  }

  get ids(): string[] {
    return [...this.contents.keys()].map(({ id }) => id);
  }

  show(): void {
    const roots = [...this.contents.keys()].filter((root) => !this.figures.has(root));
    // A question hides the text up to the next question, so all figures must be filled first.
    for (const root of roots) this.fill(root);
    for (const root of roots) this.mount(root);
  }

  /**
   * Takes one figure out of the lesson, to the top of the page. Without an id, that figure returns
   * to the lesson.
   */
  showAlone(id: string | undefined): void {
    const root = [...this.contents.keys()].find((one) => one.id === id);
    if (root === this.alone?.root) return;
    if (this.alone) this.gap.replaceWith(this.alone.root);
    this.alone = undefined;
    document.documentElement.classList.toggle("one-figure", root !== undefined);
    if (!root) return;
    root.replaceWith(this.gap);
    find(document, "main").prepend(root);
    conceal([root], false);
    if (!this.figures.has(root)) this.mount(this.fill(root));
    this.alone = this.figures.get(root);
  }

  private fill(root: HTMLElement): HTMLElement {
    root.append(...(this.contents.get(root) ?? []));
    root.toggleAttribute("data-figure", true);
    return root;
  }

  private mount(root: HTMLElement): void {
    const figure = new Figure(root);
    this.figures.set(root, figure);
    const { prediction, byHandUntil } = figure.data;
    if (root.dataset.kind === "drag") mountSlider(figure);
    if (root.dataset.kind === "schedules") mountTiles(figure);
    if (prediction) mountPrediction(figure, prediction);
    if (byHandUntil !== undefined) {
      const explanation = explanationOf(root);
      conceal(explanation, !remembered(root).tried);
      mountByHand(figure, byHandUntil, () => {
        remember(root, { tried: true });
        conceal(explanation, false);
      });
    }
    // A failure to load is reported only if the reader asks for another run.
    figure.load().catch(() => {});
    // A figure of every schedule has many runs, of which a reader watches few.
    if (root.dataset.kind !== "schedules") {
      const loadAll = (seen: IntersectionObserverEntry[]) =>
        seen.some((entry) => entry.isIntersecting) && figure.loadAll().catch(() => {});
      new IntersectionObserver(loadAll, { rootMargin: "400px" }).observe(root);
    }
    this.mounted.emit(figure);
  }
}

function mountPrediction(figure: Figure, prediction: Prediction): void {
  const { root, player, session, data } = figure;
  const controls = findAll(root, ".figure-settings, .every-schedule, .time-line, [data-open]");
  const question = new Question(
    root,
    player,
    [...controls, ...explanationOf(root)],
    () => prediction,
  );
  question.answerStep = () => data.first.rest;
  question.ask(data.step);
  question.answered.on((guess) => remember(root, guess));
  question.isAboutThisRun = () => session.scene === data.first;
  const { guess, said } = remembered(root);
  if (typeof guess === "string" && typeof said === "string") {
    question.reply({ guess, said });
    session.showScene(data.first, AT_REST);
  }
}

/** What follows a figure, up to the next heading or the next question. */
function explanationOf(element: Element): HTMLElement[] {
  const next = element.nextElementSibling;
  const isOver = next?.matches("h2, h3, h4, h5, h6, .lab, .onward, :has(.guesses)");
  return next instanceof HTMLElement && !isOver ? [next, ...explanationOf(next)] : [];
}

/** A figure that an embed shows alone asks again after a reload. */
function remember(root: HTMLElement, answer: object): void {
  if (root.closest(".learn")) answers.write(keyOf(root), JSON.stringify(answer));
}

function remembered(root: HTMLElement): Record<string, unknown> {
  return root.closest(".learn") ? parseObject(answers.read().get(keyOf(root))) : {};
}

function keyOf(root: HTMLElement): string {
  return `${root.getAttribute("aria-label")}.${find(root, ".question").textContent}`;
}
