/** The parts of a lab page, as each of its tools is handed them. mount.ts makes them. */

import type { Progress } from "../challenges/progress";
import type { Engine } from "../engine";
import type { LabConfig } from "../generated";
import type { Player } from "../player/player";
import type { GivenFile } from "../ui/files";
import type { Signal } from "../ui/signal";
import type { Tabs } from "../ui/tabs";
import type { Address } from "./address";
import type { Session } from "./session";
import type { Settings } from "./settings";
import type { PageState } from "./state";
import type { TakeOver } from "./take-over";

export interface LabPage {
  root: HTMLElement;
  config: LabConfig;
  isEmbed: boolean;
  engine: Engine;
  player: Player;
  session: Session;
  state: PageState;
  address: Address;
  settings: Settings;
  takeOver: TakeOver;
  tabs: Tabs;
  progress: Progress;
  /** Files that were dropped or pasted on the page have turned out to be hand-ins. */
  handInsGiven: Signal<GivenFile[]>;
}
