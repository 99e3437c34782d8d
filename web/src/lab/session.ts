/** The run on screen, and the way to the next one. A newer request replaces an older one. */

import { type Engine, EngineFailure, Refusal } from "../engine";
import type { FormInput, LabConfig, LabScene, SceneResult } from "../generated";
import type { Player } from "../player/player";
import { prefersStillness, readData } from "../ui/dom";
import { tell, warn } from "../ui/notices";
import { Signal } from "../ui/signal";
import { type Run, sameRun } from "./run";

/** Where a new run opens: at a step, at the same place as the last run, or at 0 and playing. */
export type Landing = number | "stay" | "play";

interface Request {
  run: Run;
  landing: Landing;
  inputs: FormInput[];
  /** The reader changed the run, so the chosen schedule may be cut to fit. */
  adapt: boolean;
}

export class Session {
  /** A new scene is on screen. */
  readonly loaded = new Signal<SceneResult>();
  /** A run has been asked for, has arrived, or has been refused. */
  readonly waited = new Signal();
  /** A setting's value was refused. */
  readonly refused = new Signal<Refusal>();
  scene: LabScene;

  private request?: Request;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly config: LabConfig,
    private readonly engine: Engine,
    private readonly player: Player,
  ) {
    this.scene = readData("scene-0");
    player.show(this.scene);
  }

  /** Whether the reader has asked for a run that is not on screen yet. */
  get waiting(): boolean {
    return this.request !== undefined;
  }

  /** The newest run asked for, whether or not it has arrived. */
  get wanted(): Run {
    return this.request?.run ?? this.scene.run;
  }

  /** The step at which that run is, or will open. */
  get wantedStep(): number {
    const landing = this.request?.landing ?? "stay";
    return landing === "stay" ? this.player.step : landing === "play" ? 0 : landing;
  }

  /** What the reader has done in the view's form, and Python has not yet made part of the run. */
  get inputs(): FormInput[] {
    return this.request?.inputs ?? [];
  }

  /** Shows exactly this run. False if a newer request replaced it; throws if it is refused. */
  open(run: Run, landing: Landing = 0, inputs: FormInput[] = []): Promise<boolean> {
    const request = { run: this.tidy(run), landing, inputs: [], adapt: false };
    if (inputs.length === 0) return this.submit(request);
    // The typing shows in the run that it was typed into, if that can be had without Python.
    this.submit(request);
    return this.submit({
      ...request,
      landing: this.waiting ? landing : "stay",
      inputs,
      adapt: true,
    });
  }

  /** Changes some settings, and keeps as much of the chosen schedule as still fits. */
  change(
    params: Run["params"],
    schedule = this.wanted.schedule,
    inputs = this.inputs,
  ): Promise<boolean> {
    const run = this.tidy({ params: { ...this.wanted.params, ...params }, schedule });
    const landing = this.config.onChange === "wait" ? 0 : this.config.onChange;
    return this.submit({ run, landing, inputs, adapt: true });
  }

  input(input: FormInput): Promise<boolean> {
    const last = this.inputs.at(-1);
    const repeats = (["mark", "action", "field"] as const).every((k) => last?.[k] === input[k]);
    const inputs = repeats
      ? [...this.inputs.slice(0, -1), { ...input, continues: last?.continues ?? false }]
      : [...this.inputs, input];
    return this.submit({ run: this.wanted, landing: "stay", inputs, adapt: true });
  }

  /** Gives up the run that has not arrived. */
  withdraw(): void {
    this.setRequest(undefined);
  }

  /** Resolves once Python has answered all that it was asked, or has failed. */
  async settled(): Promise<void> {
    for (let turn: unknown; this.request && turn !== this.turn; await turn) turn = this.turn;
  }

  /** The scene of the wanted run. Whatever judges, saves or sends a run must use this one. */
  async arrived(): Promise<LabScene> {
    await this.settled();
    if (this.waiting) throw new Error(`This run needs Python. ${this.engine.failure ?? ""}`);
    return this.scene;
  }

  private async submit(request: Request): Promise<boolean> {
    const scene = request.inputs.length === 0 && this.known(request.run);
    if (scene) {
      this.land(request, { scene, refused: {}, notice: null });
      return true;
    }
    this.setRequest(request);
    for (;;) {
      try {
        // One question at a time, so that a burst of requests costs two answers at most.
        const asked = this.turn.then(() => this.ask(request));
        this.turn = asked.catch(() => {});
        return await asked;
      } catch (error) {
        if (this.request !== request) return false;
        if (!(error instanceof EngineFailure)) return this.refuse(request, error);
        await new Promise((retry) => this.engine.addEventListener("change", retry, { once: true }));
      }
    }
  }

  private known(run: Run): LabScene | undefined {
    if (sameRun(run, this.scene.run)) return this.scene;
    const index = this.config.prebuilt.findIndex((built) => sameRun(built, run));
    return index < 0 ? undefined : readData(`scene-${index}`);
  }

  private async ask(request: Request): Promise<boolean> {
    if (this.request !== request) return false;
    const { run, inputs, adapt } = request;
    const body = { lab: this.config.lab, ...run, inputs, adapt };
    const answer = await this.engine.ask("scene", body);
    if (this.request !== request) return false;
    this.land(request, answer);
    return true;
  }

  private async refuse(request: Request, error: unknown): Promise<boolean> {
    const name = request.adapt && error instanceof Refusal ? error.parameter : null;
    // Other changes may have been waiting along with the wrong one. They still count.
    const good = name ? { [name]: this.scene.values[name] ?? "" } : {};
    const run = this.tidy({ ...request.run, params: { ...request.run.params, ...good } });
    const hasOthers = request.inputs.length > 0 || !sameRun(run, this.scene.run);
    if (hasOthers && !sameRun(run, request.run)) await this.submit({ ...request, run });
    else this.withdraw();

    if (!request.adapt) throw error;
    if (name) this.refused.emit(error as Refusal);
    else warn(error);
    return false;
  }

  private land({ landing, inputs }: Request, answer: SceneResult): void {
    const place = landing === "stay" ? this.samePlace(answer.scene) : landing;
    const step = place === "play" ? 0 : afterInputs(answer.scene, place, inputs);
    this.scene = answer.scene;
    this.request = undefined;
    if (landing !== "stay") this.player.pause();
    this.player.show(this.scene, step);
    if (landing === "play" && !prefersStillness()) this.player.play();
    if (answer.notice) tell(answer.notice);
    this.loaded.emit(answer);
    this.waited.emit();
  }

  /** The step of `next` that matches the one on screen. */
  private samePlace(next: LabScene): number {
    const mark = this.scene.frames[this.player.step]?.mark;
    const marks = next.frames.map((frame) => frame.mark);
    const last = marks.lastIndexOf(mark ?? 0);
    if (last < 0) return this.player.step;
    const offset = this.player.step - this.scene.frames.findIndex((frame) => frame.mark === mark);
    return Math.min(marks.indexOf(mark ?? 0) + offset, last);
  }

  private setRequest(request: Request | undefined): void {
    this.request = request;
    this.waited.emit();
  }

  private tidy(run: Run): Run {
    const changed = Object.entries(run.params).filter(([k, v]) => v !== this.config.defaults[k]);
    return { ...run, params: Object.fromEntries(changed) };
  }
}

/** A step, or the last of the moves that the reader has just made there. */
function afterInputs({ frames }: LabScene, step: number, inputs: FormInput[]): number {
  const made = inputs.find(({ mark }) => mark === frames[step]?.mark);
  return made ? frames.map(({ mark }) => mark).lastIndexOf(made.mark) : step;
}
