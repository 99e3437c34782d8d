/** The Learn tab: the lesson, and its figures. */

import { mountByHand } from "../figure/by-hand";
import { Figure } from "../figure/figure";
import { mountKnobs } from "../figure/knobs";
import { mountPrediction } from "../figure/prediction";
import { find, findAll } from "../ui/dom";
import type { LabPage } from "./page";
import "./learn.css";

export function mountLearn({ state, tabs, player, isEmbed }: LabPage): void {
  const panel = find(document, "#learn-panel");
  // Until the lesson is shown, the page has only one player.
  const waiting = findAll(panel, "[data-figure]").map((root) => ({ root, place: new Text() }));
  for (const { root, place } of waiting) root.replaceWith(place);
  const show = () => {
    const isLearning = tabs.current === "learn";
    const isBelowEmbed = isEmbed && state.options.lesson?.trim().toLowerCase() === "show";
    document.documentElement.classList.toggle("learning", isLearning);
    if (panel.hidden === (isLearning || isBelowEmbed)) panel.hidden = !panel.hidden;
    if (isLearning) tabs.offer("learn", true);
    if (isLearning) player.pause();
    const due = panel.hidden ? [] : waiting.splice(0);
    for (const { root, place } of due) place.replaceWith(root);
    for (const { root } of due) mountFigure(root);
  };
  // An embed has the tab only if its author asks for it.
  tabs.offer("learn", !isEmbed);
  tabs.changed.on(show);
  state.changed.on(show);
}

function mountFigure(root: HTMLElement): void {
  const figure = new Figure(root);
  const { prediction, byHandUntil } = figure.data;
  mountKnobs(figure);
  if (prediction) mountPrediction(figure, prediction);
  if (byHandUntil !== undefined) mountByHand(figure, byHandUntil);
  // A failure is told only to a reader who goes on to ask for another run.
  const fetch = (seen: IntersectionObserverEntry[]) =>
    seen.some((entry) => entry.isIntersecting) && figure.runs().catch(() => {});
  new IntersectionObserver(fetch, { rootMargin: "400px" }).observe(root);
}
