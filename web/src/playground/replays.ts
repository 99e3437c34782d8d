/** Exporting the run on show, and taking it to the Compare page with one that was kept. */

import { goToCompare } from "../compare/handover";
import { saveFigure } from "../figure/save";
import { find, readData } from "../ui/dom";
import { fromText, type GivenFile } from "../ui/files";
import { tell, warn } from "../ui/notices";
import { save } from "../ui/save";
import type { Draft } from "../workbench/draft";
import type { Runner } from "../workbench/runner";
import type { WatchedRun } from "./watched-run";

export function mountReplays(watched: WatchedRun, draft: Draft): void {
  const compare = find(watched.root, "[data-compare]");
  const name = () => `${draft.work.name}-${watched.scene?.verdict}.json`;
  const replay = () => watched.scene?.replay ?? "";
  let kept: GivenFile | undefined;

  find(watched.root, "[data-export]").onclick = () => save(name(), replay());
  find(watched.root, "[data-keep]").onclick = () => {
    kept = fromText(name(), replay());
    compare.hidden = false;
    tell("This run is kept. Choose another run, or change the code and run it. Then compare.");
  };
  compare.onclick = () => kept && goToCompare([kept, fromText(name(), replay())]);
}

export function mountSaveFigure(
  button: HTMLElement,
  watched: WatchedRun,
  draft: Draft,
  runner: Runner,
): void {
  button.onclick = () => saveRun().catch((error) => warn(error, "Nothing was saved. "));

  async function saveRun(): Promise<void> {
    const { scene } = watched;
    // The code of a run that came from a file has not been run, and must not be.
    if (!scene?.lit) throw new Error("Press Run first, to have a run to save.");
    const body = { code: scene.run.params.code ?? "", schedule: scene.schedule };
    const figure = await runner.ask("program.figure", body);
    await saveFigure(`${draft.work.name}-${scene.verdict}`, figure, readData("figure-page"));
  }
}
