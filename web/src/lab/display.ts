/** Shows a session's runs in the player, each at the step where it should open. */

import { reserveSpace } from "../figure/spacers";
import type { FigureScene, FormInput, LabScene, SceneResult } from "../generated";
import type { Player } from "../player/player";
import { loadData } from "../ui/assets";
import { make, prefersStillness, readData } from "../ui/dom";
import { tell, warn } from "../ui/notices";
import { afterInputs, samePlace } from "./inputs";
import type { Display, Landing } from "./session";

export class PlayerDisplay implements Display {
  readonly warn = warn;
  readonly fetch = loadData<LabScene>;
  private isFigure = false;
  private hasCode = false;

  constructor(
    private readonly player: Player,
    public scene = readData<LabScene>("default-scene"),
  ) {
    player.show(this.scene);
  }

  get step(): number {
    return this.player.step;
  }

  /** Shows this run, and those after it, in full or as a small figure, which may have code. */
  showAs(isFigure: boolean, hasCode: boolean): void {
    if (isFigure === this.isFigure && hasCode === this.hasCode) return;
    this.isFigure = isFigure;
    this.hasCode = hasCode;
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
    reserveSpace(this.player.root, figure?.reserved);
    const shown = figure && this.hasCode ? withCodeOf(this.scene, figure) : figure;
    this.player.show(shown ?? this.scene, step);
  }
}

/** The whole scene has the code already, so a figure does not bring a second copy. */
function withCodeOf(whole: LabScene, figure: FigureScene): FigureScene {
  const code = make("template", { innerHTML: whole.picture }).content.querySelector(".code");
  if (!code) return figure;
  return { ...figure, layout: "figure with code", picture: figure.picture + code.outerHTML };
}
