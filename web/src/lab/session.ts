/** Holds the run on screen, and gets the next one. A newer request replaces an older one. */

import { type Body, type Engine, EngineFailure, Refusal } from "../engine";
import type { FormInput, LabConfig, LabScene, SceneResult } from "../generated";
import { Queue } from "../ui/queue";
import { Signal } from "../ui/signal";
import { type Run, sameRun } from "./link";

/** Where a new run opens: at a step, at the same place as the last run, or at 0 and playing. */
export type Landing = number | "stay" | "play";

/** The least that a session must know of a scene. A lesson's figure has smaller scenes than a lab. */
type Named = Pick<LabScene, "run" | "values">;
type Result<Scene> = Omit<SceneResult, "scene"> & { scene: Scene };

/** Where a session's runs are shown. */
export interface Display<Scene extends Named = LabScene> {
  /** The scene on screen. At first it is the scene of the default run. */
  readonly scene: Scene;
  readonly step: number;
  /** The scene of one of the runs that the build has drawn. */
  fetch(asset: string): Promise<Scene>;
  show(result: Result<Scene>, landing: Landing, inputs: FormInput[]): void;
  warn(error: unknown): void;
}

/** What computes a session's runs: an engine, or something that asks one. */
export interface SceneSource<Scene = LabScene> extends Pick<Engine, "changed" | "failure"> {
  ask(kind: "lab.scene", body: Body<"lab.scene">): Promise<Result<Scene>>;
}

interface Request {
  run: Run;
  landing: Landing;
  inputs: FormInput[];
  /** The reader changed the run, so the chosen schedule may be cut to fit. */
  adapt: boolean;
  /** This is set while the run is being fetched from the site. */
  fetching?: Promise<unknown>;
}

export class Session<Scene extends Named = LabScene> {
  /** A new scene is on screen. */
  readonly loaded = new Signal<Result<Scene>>();
  /** A run has been asked for. */
  readonly asked = new Signal();
  /** The value of `waiting` may have changed: a run was asked for, arrived, or was refused. */
  readonly waited = new Signal();
  /** A setting's value was refused. */
  readonly refused = new Signal<Refusal>();

  private request?: Request;
  /** Python gets one request at a time, so that a burst of requests costs two answers at most. */
  private readonly questions = new Queue();
  /** The built-in scenes that have arrived. */
  private readonly builtIn: Scene[];

  constructor(
    private readonly config: Pick<
      LabConfig,
      "lab" | "defaults" | "prebuilt" | "onChange" | "wantsFigures"
    >,
    private readonly engine: SceneSource<Scene>,
    private readonly display: Display<Scene>,
  ) {
    this.builtIn = [display.scene];
  }

  get scene(): Scene {
    return this.display.scene;
  }

  /** Whether the reader has asked for a run that is not on screen yet. */
  get waiting(): boolean {
    return this.request !== undefined;
  }

  /** Whether only Python can compute the run that the reader is waiting for. */
  get needsPython(): boolean {
    return this.waiting && !this.request?.fetching;
  }

  /** The newest run asked for, whether or not it has arrived. */
  get wanted(): Run {
    return this.request?.run ?? this.scene.run;
  }

  /** The step at which the wanted run is, or will open. */
  get wantedStep(): number {
    const landing = this.request?.landing ?? "stay";
    return landing === "stay" ? this.display.step : landing === "play" ? 0 : landing;
  }

  /** The reader's form inputs that Python has not yet added to the run. Each request has them. */
  get inputs(): FormInput[] {
    return this.request?.inputs ?? [];
  }

  /** Shows exactly this run. False if a newer request replaced it; throws if it is refused. */
  open(run: Run, landing: Landing = 0, inputs: FormInput[] = []): Promise<boolean> {
    const request = { run: this.withoutDefaults(run), landing, inputs: [], adapt: false };
    if (inputs.length === 0) return this.obtain(request);
    // The run without its inputs shows meanwhile, if that can be had without Python.
    this.obtain(request);
    const place = this.waiting ? landing : "stay";
    return this.obtain({ ...request, landing: place, inputs, adapt: true });
  }

  /** Shows a scene that the caller has already, so that nothing is fetched or computed. */
  showScene(scene: Scene, landing: Landing): void {
    const request = { run: scene.run, landing, inputs: [], adapt: false };
    this.showResult(request, { scene, refused: {}, notice: null });
  }

  /** Changes some settings, and keeps as much of the chosen schedule as still fits. */
  change(
    params: Run["params"],
    schedule = this.wanted.schedule,
    inputs = this.inputs,
  ): Promise<boolean> {
    const run = this.withoutDefaults({ params: { ...this.wanted.params, ...params }, schedule });
    const landing = this.config.onChange === "wait" ? 0 : this.config.onChange;
    return this.obtain({ run, landing, inputs, adapt: true });
  }

  /** Asks for the wanted run with these inputs, in place of any that are waiting. */
  replaceInputs(inputs: FormInput[]): Promise<boolean> {
    return this.obtain({ run: this.wanted, landing: "stay", inputs, adapt: true });
  }

  /** Cancels the request for a run that has not arrived. */
  withdraw(): void {
    this.setRequest(undefined);
  }

  /** Resolves once Python has answered all that it was asked, or has failed. */
  async settled(): Promise<void> {
    let awaited: unknown;
    const work = () => this.request?.fetching ?? this.questions.last;
    while (this.request && awaited !== work()) {
      awaited = work();
      await awaited;
    }
  }

  /** The scene of the wanted run. Whatever judges, saves or sends a run must use this one. */
  async arrived(): Promise<Scene> {
    await this.settled();
    if (this.waiting) throw new Error(`This run needs Python. ${this.engine.failure ?? ""}`);
    return this.scene;
  }

  /** Gets the run from memory, or else from the site, or else from Python, and shows it. */
  private async obtain(request: Request): Promise<boolean> {
    this.asked.emit();
    const scene = request.inputs.length === 0 && this.known(request.run);
    if (scene) {
      this.showResult(request, { scene, refused: {}, notice: null });
      return true;
    }
    const built = this.config.prebuilt.find(({ run }) => sameRun(run, request.run));
    if (built && request.inputs.length === 0) request.fetching = this.fetch(built.asset, request);
    this.setRequest(request);
    if (request.fetching && (await request.fetching)) return true;
    while (this.request === request) {
      try {
        return await this.questions.add(() => this.ask(request));
      } catch (error) {
        if (this.request !== request) return false;
        if (!(error instanceof EngineFailure)) return this.refuse(request, error);
        await new Promise((retry) => this.engine.changed.on(retry));
      }
    }
    return false;
  }

  private known(run: Run): Scene | undefined {
    return [this.scene, ...this.builtIn].find((scene) => sameRun(scene.run, run));
  }

  /**
   * Fetches a prebuilt run, and returns whether that met the request. If it did not, Python is
   * asked.
   */
  private async fetch(asset: string, request: Request): Promise<boolean> {
    const scene = await this.display.fetch(asset).catch(() => undefined);
    const result = scene && { scene, refused: {}, notice: null };
    const isWanted = this.request === request;
    request.fetching = undefined;
    if (!result) {
      this.waited.emit();
      return false;
    }
    this.builtIn.push(scene);
    if (isWanted) this.showResult(request, result);
    else if (sameRun(this.wanted, scene.run) && this.inputs.length > 0) {
      // The run shows while the reader's typing waits for Python.
      this.display.show(result, this.wantedStep, []);
      if (this.request) this.request.landing = "stay";
      this.loaded.emit(result);
    }
    return isWanted;
  }

  private async ask(request: Request): Promise<boolean> {
    if (this.request !== request) return false;
    const { run, inputs, adapt } = request;
    const body = { lab: this.config.lab, ...run, inputs, adapt, figure: this.config.wantsFigures };
    const result = await this.engine.ask("lab.scene", body);
    if (this.request !== request) return false;
    this.showResult(request, result);
    return true;
  }

  private async refuse(request: Request, error: unknown): Promise<boolean> {
    const name = request.adapt && error instanceof Refusal ? error.parameter : null;
    // Other changes may have been waiting along with the wrong one. They still count.
    const good = name ? { [name]: this.scene.values[name] ?? "" } : {};
    const params = { ...request.run.params, ...good };
    const run = this.withoutDefaults({ ...request.run, params });
    const hasOthers = request.inputs.length > 0 || !sameRun(run, this.scene.run);
    if (hasOthers && !sameRun(run, request.run)) await this.obtain({ ...request, run });
    else this.withdraw();

    if (!request.adapt) throw error;
    if (name) this.refused.emit(error as Refusal);
    else this.display.warn(error);
    return false;
  }

  private showResult({ landing, inputs }: Request, result: Result<Scene>): void {
    this.request = undefined;
    this.display.show(result, landing, inputs);
    this.loaded.emit(result);
    this.waited.emit();
  }

  private setRequest(request: Request | undefined): void {
    this.request = request;
    this.waited.emit();
  }

  private withoutDefaults(run: Run): Run {
    const changed = Object.entries(run.params).filter(([k, v]) => v !== this.config.defaults[k]);
    return { ...run, params: Object.fromEntries(changed) };
  }
}
