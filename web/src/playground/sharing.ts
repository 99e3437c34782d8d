/** How a program or its run leaves the playground: as a link, a replay, a page or a comparison. */

import type { Runner } from "../code/runner";
import type { RunViewer } from "../code/viewer";
import { goToCompare } from "../compare/handover";
import { find, readData } from "../ui/dom";
import { fromText, type GivenFile } from "../ui/files";
import { mountMenu } from "../ui/menu";
import { tell, warn } from "../ui/notices";
import { copy, save, saveFigure } from "../ui/save";
import type { Draft } from "./draft";
import { fragmentOf } from "./programs";

/** Some mail and chat programs cut a longer link. */
const LONG_LINK = 4000;

export function mountSharing(root: HTMLElement, draft: Draft, viewer: RunViewer, runner: Runner) {
  const name = () => `${draft.work.name}-${viewer.scene?.verdict}`;
  const replay = () => viewer.scene?.replay ?? "";

  const menu = find(root, "#share");
  const link = find<HTMLInputElement>(menu, "input");
  link.onfocus = () => link.select();
  mountMenu(find(root, "[data-share]"), menu, async () => {
    link.value = new URL(`#${fragmentOf(draft.work)}`, location.href).href;
    find(menu, "[role=status]").textContent = [
      (await copy(link)) ? "Link copied." : "Copy this link.",
      "It holds this whole program, and does not run it.",
      link.value.length > LONG_LINK ? "Some apps cut a link this long. A download is safer." : "",
    ].join(" ");
  });

  find(root, "[data-export]").onclick = () => save(`${name()}.json`, replay());
  find(root, "[data-save-figure]").onclick = () =>
    savePage().catch((error) => warn(error, "Nothing was saved. "));

  const compare = find(root, "[data-compare]");
  let kept: GivenFile | undefined;
  find(root, "[data-keep]").onclick = () => {
    kept = fromText(`${name()}.json`, replay());
    compare.hidden = false;
    tell("This run is kept. Choose another run, or change the code and run it. Then compare.");
  };
  compare.onclick = () => kept && goToCompare([kept, fromText(`${name()}.json`, replay())]);

  async function savePage(): Promise<void> {
    const { scene } = viewer;
    // The code of a run that came from a file has not been run, and must not be.
    if (!scene?.lit) throw new Error("Press Run first, to have a run to save.");
    const body = { code: scene.run.params.code ?? "", schedule: scene.schedule };
    await saveFigure(name(), await runner.ask("program.figure", body), readData("figure-page"));
  }
}
