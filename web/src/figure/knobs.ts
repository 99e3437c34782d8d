/** A figure's one or two settings. */

import { findAll } from "../ui/dom";
import { warn } from "../ui/notices";
import type { Figure } from "./figure";

export function mountKnobs(figure: Figure): void {
  const { root, player, data } = figure;
  const inputs = findAll<HTMLInputElement>(root, "[data-knob]");
  for (const input of inputs) input.onchange = change;
  show();

  async function change(): Promise<void> {
    const runs = (await figure.runs().catch(warn)) ?? [];
    const chosen = inputs.filter((input) => input.checked);
    const run = runs.find(({ values }) =>
      chosen.every(({ dataset, value }) => values[dataset.knob ?? ""] === value),
    );
    if (run) {
      // Someone who has seen one ending wants to see how the next differs, and at once.
      const staysAtEnd = figure.hasEnded && data.byHandUntil === undefined;
      player.pause();
      figure.show(run, staysAtEnd ? Infinity : data.step);
      if (data.byHandUntil === undefined) player.playOn();
    }
    show();
  }

  function show(): void {
    const { values, idle } = figure.run;
    for (const input of inputs) {
      const name = input.dataset.knob ?? "";
      input.checked = values[name] === input.value;
      input.disabled = Boolean(idle[name]);
      input.title = idle[name] ?? "";
    }
  }
}
