/** Puts a lab page together. Each tool is a function that is handed the `LabPage`. */

import { mountChallenges } from "../challenges/tab";
import { mountCompare } from "../compare/tab";
import { mountEmbedButton } from "../embedding/button";
import type { Engine } from "../engine";
import { mountExplore } from "../explore/tab";
import { Player } from "../player/player";
import { find, readData } from "../ui/dom";
import { newEngine, reportOn } from "../ui/python";
import { Tabs } from "../ui/tabs";
import { followTheme } from "../ui/theme";
import { Address } from "./address";
import { mountExpand } from "./expand";
import { mountExperiments } from "./experiments";
import { mountInView } from "./in-view";
import { ReaderForm } from "./reader-form";
import { Session } from "./session";
import { Settings } from "./settings";
import { mountShare } from "./share";
import { TakeOver } from "./take-over";
import type { LabConfig } from "./types";
import "./lab.css";
import "./settings.css";
import "./document.css";
import "./print.css";

export interface LabPage {
  root: HTMLElement;
  config: LabConfig;
  engine: Engine;
  player: Player;
  session: Session;
  settings: Settings;
  address: Address;
  takeOver: TakeOver;
  tabs: Tabs;
}

/** The caller starts the engine if it wants to, and then calls `address.start()`. */
export function mountLab(): LabPage {
  followTheme();
  const root = find(document, "[data-lab]");
  const config = readData<LabConfig>("lab-config");
  const engine = newEngine({ kind: "warm", request: { lab: config.lab } });
  const player = new Player(find(root, "#stage .player"));
  const session = new Session(config, engine, player);
  const page: LabPage = {
    root,
    config,
    engine,
    player,
    session,
    settings: new Settings(find(root, "form.settings"), config, session),
    address: new Address(session, player),
    takeOver: new TakeOver(session, player, () => engine.status === "idle" && engine.start()),
    tabs: new Tabs(find(root, "[role=tablist]")),
  };
  page.address.followed.on(() => page.settings.show());
  page.address.failed.on(() => page.settings.show());
  new ReaderForm(session, player);
  reportOn(engine, root);
  reflect(page);
  mountExpand(root);
  mountInView(page);
  mountShare(page);
  mountExperiments(page);
  mountCompare(page);
  mountExplore(page);
  mountChallenges(page);
  mountEmbedButton(page);
  return page;
}

/** Keeps the root's attributes true, for style sheets, tests and host pages. */
function reflect({ root, engine, player, session }: LabPage): void {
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
    if (recorded.textContent !== session.scene.recorded) {
      recorded.textContent = session.scene.recorded ?? "";
    }
  };
  engine.addEventListener("change", update);
  session.waited.on(update);
  player.moved.on(update);
  update();
}
