/** Switches between the ways in which draw/outcomes.py grouped the bars. */

import { findAll } from "../ui/dom";
import type { Section } from "./section";

export function mountChart({ root, drawn }: Pick<Section, "root" | "drawn">): void {
  let preferred: string | undefined;

  const regroup = () => {
    const choice = root.querySelector("select");
    const charts = findAll(root, "[data-grouping]");
    const chosen = charts.find((chart) => chart.dataset.grouping === preferred);
    if (!choice || !chosen) return;
    choice.selectedIndex = charts.indexOf(chosen);
    for (const chart of charts) chart.hidden = chart !== chosen;
  };
  root.addEventListener("change", () => {
    preferred = root.querySelector("select")?.value;
    regroup();
  });
  drawn.on(regroup);
}
