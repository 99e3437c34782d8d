/** One run of a learner's code, in the ordinary player, with the editor's lines lit. */

import type { CodeScene, LabScene, RunName } from "../generated";
import { PlayerDisplay } from "../lab/display";
import { type SceneSource, Session } from "../lab/session";
import { TakeOver } from "../lab/take-over";
import { Player } from "../player/player";
import { scrollClearOfTransport } from "../player/viewport";
import { find } from "../ui/dom";
import { warn } from "../ui/notices";
import type { Editor } from "./editor";
import type { Runner } from "./runner";

const NO_SETTINGS = {
  lab: "",
  defaults: {},
  prebuilt: [],
  onChange: "wait" as const,
  wantsFigures: false,
};

export class RunViewer {
  private readonly player: Player;
  private readonly title: HTMLElement;
  private session?: Session;
  private takeOver?: TakeOver;

  constructor(
    readonly root: HTMLElement,
    private readonly editor: Editor,
    private readonly runner: Runner,
    /** Computes another run of the code that `run.params` names. */
    private readonly compute: (run: RunName) => Promise<CodeScene>,
  ) {
    this.player = new Player(find(root, ".player"));
    this.title = find(root, ".viewer-title");
    this.player.moved.on(() => this.light());
    // CodeMirror takes no new marks while it is reporting a change.
    editor.changed.on(() => queueMicrotask(() => this.light()));
  }

  /** Only a run that was computed here has `lit`. */
  get scene(): (LabScene & Partial<CodeScene>) | undefined {
    return this.root.hidden ? undefined : this.session?.scene;
  }

  /** Shows a run. It opens at its end, where the picture shows what went wrong. */
  show(title: string, scene: LabScene): void {
    this.root.hidden = false;
    this.session ??= this.newSession(scene);
    this.takeOver?.setOpen(false);
    this.session.showScene(scene, scene.frames.length - 1);
    this.title.textContent = title;
    const recorded = find(this.root, ".recorded");
    recorded.hidden = !scene.recorded;
    recorded.textContent = scene.recorded;
  }

  /** Plays another run of the same program. */
  async play(title: string, schedule: string[]): Promise<void> {
    const { session } = this;
    if (!(await session?.open({ ...session.scene.run, schedule }, "play").catch(warn))) return;
    this.title.textContent = title;
    this.player.focus();
    scrollClearOfTransport(this.player.root);
  }

  /** Plays the run on show from its start, and takes the reader to it. */
  replay(): void {
    this.player.seek(0);
    this.player.play();
    this.title.focus({ preventScroll: true });
    this.root.scrollIntoView();
  }

  pause(): void {
    this.player.pause();
  }

  hide(): void {
    this.pause();
    this.session?.withdraw();
    this.root.hidden = true;
    this.light();
  }

  private light(): void {
    const { scene } = this;
    const isOfThisCode = scene?.run.params.code === this.editor.code;
    const lines = (isOfThisCode && scene?.lit?.[this.player.step]) || [];
    this.root.classList.toggle("in-editor", this.editor.light(lines) && isOfThisCode);
    if (this.takeOver?.hasChosen) this.title.textContent = "Your order of steps";
  }

  private newSession(first: LabScene): Session {
    const { player, runner, compute } = this;
    const source: SceneSource = {
      changed: runner.engine.changed,
      get failure() {
        return runner.engine.failure;
      },
      async ask(_kind, { params = {}, schedule = [] }) {
        const scene = await compute({ params, schedule });
        return { scene, refused: {}, notice: null };
      },
    };
    const session = new Session(NO_SETTINGS, source, new PlayerDisplay(player, first));
    this.takeOver = new TakeOver(session, player, () => {
      runner.engine.start();
      // A run opens at its end, where nobody can move. Taking over starts at its first real choice.
      const choice = session.scene.frames.findIndex(({ choices }) => choices.length > 1);
      if (player.step === player.lastStep) player.seek(Math.max(choice, 0));
    });
    return session;
  }
}
