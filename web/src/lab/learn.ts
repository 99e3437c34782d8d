/** The Learn tab: when the lesson shows, where it opens, and the links to its figures. */

import { conceal } from "../figure/question";
import { closestTarget, elementAt, find } from "../ui/dom";
import { tell } from "../ui/notices";
import { showText } from "../ui/save";
import type { LabPage } from "./page";
import "./learn.css";

/** A reader who stays this long at one place is reading there, and not scrolling past. */
const READING_MS = 1000;

export function mountLearn(page: LabPage): void {
  const { state, tabs, player, lesson, isEmbed } = page;
  const panel = find(document, "#learn-panel");
  const show = () => {
    const isLearning = tabs.current === "learn";
    const isBelowEmbed = isEmbed && state.options.lesson?.trim().toLowerCase() === "show";
    document.documentElement.classList.toggle("learning", isLearning);
    if (panel.hidden === (isLearning || isBelowEmbed)) panel.hidden = !panel.hidden;
    if (isLearning) tabs.offer("learn", true);
    if (isLearning) player.pause();
    if (panel.hidden) return;
    lesson.show();
    // A figure that a link leads to does not wait for the question above it.
    const linked = elementAt(location.hash);
    if (linked?.matches(".figure")) conceal([linked], false);
  };
  // An embed has the tab only if its author asks for it.
  tabs.offer("learn", !isEmbed);
  tabs.changed.on(show);
  state.changed.on(show);
  if (!isEmbed) {
    keepPlace(page, panel);
    state.opened.on(() => openFigure(page));
  }
  panel.addEventListener("click", (click) => {
    const figure = closestTarget(click, "[data-copy-link]")?.closest(".figure");
    if (figure) copyLink(new URL(`#${figure.id}`, location.href).href);
  });
}

/** On the full page, an embed's `ui.figure` leads to that figure in its lesson. */
function openFigure({ state, lesson }: LabPage): void {
  const id = state.options.figure?.trim().toLowerCase();
  if (id === undefined) return;
  state.set({ figure: undefined, tab: "learn" });
  if (!lesson.ids.includes(id)) {
    state.fail(`The lesson has no figure “${id.slice(0, 40)}”.`);
    return;
  }
  const figure = find(document, `.figure[id="${id}"]`);
  conceal([figure], false);
  figure.scrollIntoView();
}

/** The tabs are at the top of the page, so the place is the last one at which the reader stayed. */
function keepPlace({ root, tabs }: LabPage, panel: HTMLElement): void {
  let place = 0;
  let timer: number | undefined;
  const note = () => {
    const areTabsInView = find(root, ".tab-bar").getBoundingClientRect().bottom > 0;
    if (tabs.current === "learn" && !areTabsInView) place = scrollY;
  };
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(note, READING_MS);
  });
  panel.addEventListener("click", note, { capture: true });
  // The tab that is already open leads to the lesson's start.
  let isReturning = false;
  tabs.changed.on(() => {
    if (tabs.current !== "learn") isReturning = true;
  });
  tabs.picked.on((tab) => {
    if (tab !== "learn") return;
    if (isReturning && place > 0) scrollTo({ top: place, behavior: "instant" });
    isReturning = false;
  });
}

async function copyLink(link: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(link);
    tell("The link to this figure is copied.");
  } catch {
    showText("Link to this figure", link);
  }
}
