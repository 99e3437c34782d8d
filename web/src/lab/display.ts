/** Shows a session's runs in the player, each at the step where it should open. */

import { keepRoom } from "../figure/room";
import type { FormInput, LabScene, SceneResult } from "../generated";
import type { Player } from "../player/player";
import { loadData } from "../ui/assets";
import { prefersStillness, readData } from "../ui/dom";
import { tell, warn } from "../ui/notices";
import { afterInputs, samePlace } from "./inputs";
import type { Display, Landing } from "./session";

export class PlayerDisplay implements Display {
  readonly warn = warn;
  readonly fetch = loadData<LabScene>;
  private isFigure = false;

  constructor(
    private readonly player: Player,
    public scene = readData<LabScene>("default-scene"),
  ) {
    player.show(this.scene);
  }

  get step(): number {
    return this.player.step;
  }

  /** Shows this run, and those after it, as a small figure or in full. */
  showAsFigure(isFigure: boolean): void {
    if (isFigure === this.isFigure) return;
    this.isFigure = isFigure;
    this.paint(this.step);
  }

  show({ scene, notice }: SceneResult, landing: Landing, inputs: FormInput[]): void {
    const place = landing === "stay" ? samePlace(this.scene, this.step, scene) : landing;
    const step = place === "play" ? 0 : afterInputs(scene, place, inputs);
    this.scene = scene;
    if (landing !== "stay") this.player.pause();
    this.paint(step);
    if (landing === "play" && !prefersStillness()) this.player.play();
    if (notice) tell(notice);
  }

  private paint(step: number): void {
    const figure = this.isFigure ? this.scene.figure : undefined;
    keepRoom(this.player.root, figure?.room);
    this.player.show(figure ?? this.scene, step);
  }
}
