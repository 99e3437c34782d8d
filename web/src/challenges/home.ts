/** On the home page, each lab's card says how many of its challenges are solved. */

import { find, findAll } from "../ui/dom";
import { Progress, solvedText } from "./progress";
import "./home.css";

export function showProgress(): void {
  const progress = new Progress();
  for (const link of findAll<HTMLAnchorElement>(document, "[data-progress]")) {
    const lab = link.dataset.progress ?? "";
    const pips = findAll(link, "[data-challenge]");
    const count = find(link, "[data-count]");
    const untouched = count.textContent;

    const show = () => {
      const open = pips.filter(({ dataset: { challenge = "", edition = "" } }) => {
        return progress.solution(lab, challenge, edition) === undefined;
      });
      for (const pip of pips) pip.classList.toggle("solved", !open.includes(pip));
      const solved = pips.length - open.length;
      count.textContent = solved > 0 ? solvedText(solved, pips.length) : untouched;
      link.hash = `ui.challenge=${(open[0] ?? pips[0])?.dataset.challenge}`;
    };
    progress.changed.on(show);
    show();
  }
}
