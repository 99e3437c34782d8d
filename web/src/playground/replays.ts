/** Exporting the run on show, and taking it to the Compare page with one that was kept. */

import { goToCompare } from "../compare/handover";
import { find } from "../ui/dom";
import { fromText, type GivenFile } from "../ui/files";
import { tell } from "../ui/notices";
import { save } from "../ui/save";
import type { Draft } from "../workbench/draft";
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
