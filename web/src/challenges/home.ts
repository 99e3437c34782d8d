/** On the home page: how many challenges are solved, in each lab and in all, and where to go on. */

import { find, findAll } from "../ui/dom";
import { Progress, solvedText } from "./progress";
import "./home.css";

export function showProgress(): void {
  const progress = new Progress();
  const links = findAll<HTMLAnchorElement>(document, "[data-progress]");
  const start = find<HTMLAnchorElement>(document, "[data-start]");
  const total = find(document, "[data-total]");
  const untouched = new Map(
    [start, total, ...findAll(document, "[data-count]")].map((e) => [e, e.textContent]),
  );
  const firstLab = start.href;
  const write = (element: HTMLElement, text: string | false) => {
    element.textContent = text || (untouched.get(element) ?? "");
  };

  function showLab(link: HTMLAnchorElement): void {
    const pips = findAll(link, "[data-challenge]");
    const open = pips.filter(({ dataset: { challenge = "", edition = "" } }) => {
      return progress.solution(link.dataset.progress ?? "", challenge, edition) === undefined;
    });
    for (const pip of pips) pip.classList.toggle("solved", !open.includes(pip));
    const solved = pips.length - open.length;
    write(find(link, "[data-count]"), solved > 0 && solvedText(solved, pips.length));
    const next = open.find((pip) => "marked" in pip.dataset) ?? open[0] ?? pips[0];
    link.hash = `ui.challenge=${next?.dataset.challenge}`;
  }

  function showCourse(): void {
    const all = findAll(document, "[data-marked]").length;
    const solved = findAll(document, "[data-marked].solved").length;
    write(total, solved > 0 && `${solvedText(solved, all)}${total.dataset.total}.`);
    // The last lab that was begun, or the next that has something left to solve.
    const cards = findAll(document, "[data-card]");
    const begun = cards.findLastIndex((card) => card.querySelector(".solved"));
    const next = [...cards.slice(begun), ...cards].find((card) => {
      return begun >= 0 && card.querySelector("[data-marked]:not(.solved)");
    });
    write(start, !!next && `Go on with lab ${cards.indexOf(next) + 1}`);
    const way = next?.querySelector(".solved") ? "[data-progress]" : "h3 a";
    start.href = next ? find<HTMLAnchorElement>(next, way).href : firstLab;
  }

  const show = () => {
    for (const link of links) showLab(link);
    showCourse();
  };
  progress.changed.on(show);
  show();
}
