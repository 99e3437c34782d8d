/** Guided experiments, and the lesson's links to runs of this lab. */

import { closestTarget, find, findAll, prefersStillness } from "../ui/dom";
import { mountMenu } from "../ui/menu";
import { readLink, sameRun, tabOf } from "./link";
import type { LabPage } from "./page";

export function mountExperiments({ root, config, session, player, state, address }: LabPage): void {
  const prompts = findAll(root, "[data-experiment]");
  const menu = root.querySelector<HTMLElement>("#experiments");
  if (menu) mountMenu(find(root, ".experiments > button"), menu);

  state.changed.on(() => {
    for (const prompt of prompts) {
      const { experiment, link = "" } = prompt.dataset;
      const asked = experiment === state.options.experiment;
      prompt.hidden = !asked || session.waiting || !sameRun(readLink(link).run, session.scene.run);
      find(prompt, ".answer").hidden = player.step < player.lastStep;
      const listed = menu?.querySelector(`[href="#${link}"]`);
      if (listed) listed.ariaCurrent = prompt.hidden ? null : "true";
      // The reader has moved on to a run of their own.
      if (asked && prompt.hidden && !session.waiting) state.set({ experiment: undefined });
    }
  });

  document.addEventListener("click", (click) => {
    const link = closestTarget<HTMLAnchorElement>(click, "a[href*='#']");
    const here = link?.pathname.split("/").pop() === location.pathname.split("/").pop();
    const plain = !(click.ctrlKey || click.metaKey || click.shiftKey || click.defaultPrevented);
    if (!link?.hash.includes("=") || !here || !plain || link.target) return;
    click.preventDefault();

    // The link says which run to show. How the page looks stays as it is.
    const { run, step, options } = address.read(link.hash);
    const tab = tabOf(options);
    // An experiment asks for a prediction first.
    const waits = link.closest(".experiments, .prompt, .onward") || /[#&]step=/.test(link.hash);
    const plays = config.onChange === "play" && tab === "run" && !waits;
    const isJump = prefersStillness() || tab === "learn" || state.tab === "learn";
    if (tab === "learn") state.visit({ options: { ...options, tab, challenge: undefined } });
    else state.visit({ run, step, options: { ...options, tab } }, plays ? "play" : undefined);
    find(root, "[role=tab][aria-selected=true]").focus({ preventScroll: true });
    player.focus(); // This does nothing on a tab that hides the player.
    scrollTo({ top: 0, behavior: isJump ? "instant" : "smooth" });
  });
}
