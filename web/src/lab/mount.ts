/** Puts a lab page together. Each tool is a function that is handed the `LabPage`. */

import { Progress } from "../challenges/progress";
import { mountChallenges } from "../challenges/tab";
import { mountCompare } from "../compare/tab";
import { mountEmbedButton } from "../embedding/button";
import { mountExplore } from "../explore/tab";
import type { LabConfig } from "../generated";
import { Player } from "../player/player";
import { find, readData, setText } from "../ui/dom";
import { newEngine, showEngineStatus } from "../ui/python";
import { Signal } from "../ui/signal";
import { Tabs } from "../ui/tabs";
import { Address } from "./address";
import { PlayerDisplay } from "./display";
import { mountExpand } from "./expand";
import { mountExperiments } from "./experiments";
import { mountInView } from "./in-view";
import type { LabPage } from "./page";
import { ReaderForm } from "./reader-form";
import { Session } from "./session";
import { Settings } from "./settings";
import { mountShare } from "./share";
import { PageState } from "./state";
import { TakeOver } from "./take-over";
import "./lab.css";
import "./settings.css";
import "./document.css";
import "./print.css";

/** The caller starts the engine if it wants to, and then calls `address.start()`. */
export function mountLab({ isEmbed }: { isEmbed: boolean }): LabPage {
  const root = find(document, "[data-lab]");
  const config = readData<LabConfig>("lab-config");
  const engine = newEngine({ kind: "scene", lab: config.lab });
  const player = new Player(find(root, "#stage .player"));
  const session = new Session(config, engine, new PlayerDisplay(player));
  const state = new PageState(config, session, player, isEmbed);
  const page: LabPage = {
    root,
    config,
    isEmbed,
    engine,
    player,
    session,
    state,
    address: new Address(config, state),
    settings: new Settings(find(root, "form.settings"), config, session, state),
    takeOver: new TakeOver(session, player, () => engine.status === "idle" && engine.start()),
    tabs: new Tabs(find(root, "[role=tablist]")),
    progress: new Progress(),
    handInsGiven: new Signal(),
  };
  if (config.editsParam) new ReaderForm(page);
  showEngineStatus(engine, root);
  keepAttributesCurrent(page);
  mountExpand(root);
  mountInView(page);
  mountShare(page);
  mountExperiments(page);
  mountCompare(page);
  mountExplore(page);
  mountChallenges(page);
  mountEmbedButton(page);
  // Last, since an open challenge has its own way to leave for another tab.
  followTabs(page);
  return page;
}

function followTabs({ state, tabs }: LabPage): void {
  tabs.picked.on((tab) => state.set({ tab }));
  state.changed.on(() => tabs.names.includes(state.tab) && tabs.select(state.tab));
  state.opened.on(() => {
    const { tab } = state;
    if (tabs.names.includes(tab)) return;
    state.set({ tab: "run", challenge: undefined });
    state.fail(`This page has no tab “${tab.slice(0, 40)}”. It has ${tabs.names.join(", ")}.`);
  });
}

/** Keeps the root's attributes true, for style sheets, tests and host pages. */
function keepAttributesCurrent({ root, engine, player, session }: LabPage): void {
  const recorded = find(root, ".recorded");
  const update = () => {
    // "ready" promises that the run which the reader asked for while waiting is on screen.
    const catchingUp = engine.status === "ready" && session.waiting;
    if (!catchingUp) root.dataset.engine = engine.status;
    root.dataset.step = String(player.step);
    root.dataset.verdict = session.scene.verdict;
    root.classList.toggle("waiting", session.waiting);
    player.root.ariaBusy = String(session.waiting && engine.status !== "failed");
    recorded.hidden = !session.scene.recorded;
    setText(recorded, session.scene.recorded ?? "");
  };
  engine.changed.on(update);
  session.waited.on(update);
  player.moved.on(update);
  update();
}
