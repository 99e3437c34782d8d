/** The parts of a lab page, as each of its tools is handed them. */

import { Progress } from "../challenges/progress";
import { Lesson } from "../figure/lesson";
import type { LabConfig, LabScene } from "../generated";
import { Player } from "../player/player";
import { find, readData } from "../ui/dom";
import { newEngine } from "../ui/python";
import { Tabs } from "../ui/tabs";
import { Address } from "./address";
import { PlayerDisplay } from "./display";
import { Session } from "./session";
import { Settings } from "./settings";
import { PageState } from "./state";
import { TakeOver } from "./take-over";

export type LabPage = ReturnType<typeof newLabPage>;

export function newLabPage(isEmbed: boolean) {
  const root = find(document, "[data-lab]");
  const config = readData<LabConfig>("lab-config");
  const engine = newEngine("lab.warm", { lab: config.lab });
  const player = new Player(find(root, "#stage .player"));
  const display = new PlayerDisplay(player);
  const session = new Session<LabScene>(config, engine, display);
  const state = new PageState(config, session, player, isEmbed);
  return {
    root,
    config,
    isEmbed,
    engine,
    player,
    display,
    session,
    state,
    address: new Address(config, state),
    settings: new Settings(find(root, "form.settings"), config, session, state),
    takeOver: new TakeOver(session, player, () => engine.status === "idle" && engine.start()),
    tabs: new Tabs(find(root, "[role=tablist]"), "run"),
    lesson: new Lesson(find(document, "#learn-panel")),
    progress: new Progress(),
  };
}
