/** Export, and the Share menu. */

import { compared } from "../compare/baseline";
import type { LabScene } from "../generated";
import { loadData } from "../ui/assets";
import { find, findAll } from "../ui/dom";
import { mountMenu } from "../ui/menu";
import { tell, warn } from "../ui/notices";
import { copy, save, saveFigure, showText } from "../ui/save";
import { FILE, sameRun } from "./link";
import type { LabPage } from "./page";

export function mountShare(page: LabPage): void {
  const { root, config, session, player, state, address, engine } = page;
  const menu = find(root, "#share");
  const link = find<HTMLInputElement>(menu, "input");
  const status = find(menu, "[role=status]");

  /**
   * Only the run that the reader asked for is saved, and never an older run that is still on
   * screen.
   */
  const withScene = (use: (scene: LabScene, name: string) => unknown) => async () => {
    if (session.needsPython && engine.status !== "ready")
      tell("This is saved once Python has started.");
    try {
      const scene = await session.arrived();
      await use(scene, fileName(config.lab, scene));
    } catch (error) {
      warn(error, "Nothing was saved. ");
    }
  };

  find(root, "[data-export]").onclick = withScene(({ replay }, name) =>
    save(`${name}.json`, replay),
  );

  mountMenu(find(root, "[data-share]"), menu, async () => {
    status.textContent = "";
    link.value = "";
    // Only Python can put typing into a link. Any other run has its link before it arrives.
    if (engine.status === "ready" || session.inputs.length > 0) {
      status.textContent = "Waiting for Python…";
      await session.settled();
    }
    link.value = address.sharedUrl;
    const copied = (await copy(link)) ? "Link copied." : "Copy this link.";
    status.textContent = `${copied} ${whatTheLinkOpens(page)}`;
  });
  link.onfocus = () => link.select();

  find(menu, "[data-text]").onclick = withScene(({ replay }, name) =>
    showText(`${name}.json`, replay),
  );
  find(menu, "[data-save-figure]").onclick = withScene(async (scene, name) => {
    const body = { lab: config.lab, ...scene.run, figure: true };
    const built = config.prebuilt.find(({ run }) => sameRun(run, scene.run));
    const again = async () =>
      built ? loadData<LabScene>(built.asset) : (await engine.ask("lab.scene", body)).scene;
    const figure = scene.figure ?? (await again()).figure;
    if (figure) await saveFigure(name, figure, config.figurePage);
  });
  find(menu, "[data-print]").onclick = () => requestAnimationFrame(() => print());
  for (const button of findAll<HTMLButtonElement>(menu, "[data-format]")) {
    const { format = "", suffix } = button.dataset;
    session.loaded.on(({ scene }) => {
      button.disabled = scene.recorded !== null;
    });
    button.onclick = withScene(async (scene, name) => {
      const { lab } = config;
      const row = state.row ?? 0;
      const sources = format === "svg" && compared(state, scene);
      const text = sources
        ? engine.ask("replay.compare_svg", { lab, sources, otherName: "This run", row })
        : engine.ask("lab.export", { lab, ...scene.run, format, step: player.step });
      save(`${name}${sources ? "-comparison" : ""}${suffix}`, await text);
    });
  }
}

function whatTheLinkOpens({ state, session }: LabPage): string {
  if (session.wanted.file !== undefined)
    return "It opens the lab. To share this run, share its file.";
  if (session.inputs.length > 0) return "It lacks what you have typed, which needs Python.";
  if (state.options.baseline === FILE) return "It opens this run, without the baseline's file.";
  return `It opens this ${state.isComparing ? "comparison" : "run"}, at this step.`;
}

/**
 * A file name such as `counter-last_write_wins-crash-false`, so that two exports are told apart.
 */
function fileName(lab: string, { run }: LabScene): string {
  const words = Object.entries(run.params).map(([name, value]) => {
    if (!/^[\w-]+$/.test(value)) return name;
    return value.length > 5 ? value : `${name}-${value}`;
  });
  const order = run.schedule.map((actor) => actor[0]).join("");
  return [lab, ...words, order].filter(Boolean).join("-").slice(0, 100);
}
