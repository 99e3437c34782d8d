/**
 * The one owner of what a lab page shows. Each tool asks for a change here, and draws itself from
 * what is here. So a link, a reload, Back and Undo are all one operation: `open`.
 */

import type { FormInput, LabConfig } from "../generated";
import type { Player } from "../player/player";
import { dismiss, offer, tell, warn } from "../ui/notices";
import { prefer, preferences, preferred } from "../ui/preferences";
import { Signal } from "../ui/signal";
import { DEFAULT_RUN, type Link, type Options, type Run, tabOf } from "./link";
import type { Landing, Session } from "./session";

/** A link, and the parts of a page that no link can carry. */
export interface State extends Link {
  /** Typing that is still waiting for Python. */
  inputs?: FormInput[];
  /** The text of a baseline that is shown as its file recorded it. */
  baselineFile?: string;
  /** The position in a comparison, whose rows may outnumber the run's steps. */
  row?: number;
  /** The run of the link that the page was given, before the reader changed anything. */
  given?: Run;
}

export class PageState {
  /** Any part has changed. */
  readonly changed = new Signal();
  /** A whole state has been opened. Its options are in force, and its run is on its way. */
  readonly opened = new Signal<State>();
  /** The page is about to move on from a state that the reader may want back. */
  readonly leaving = new Signal();
  /** A state could not be opened. */
  readonly failed = new Signal<unknown>();

  options: Options = {};
  baselineFile?: string;
  row?: number;
  private given = DEFAULT_RUN;
  private withdrawUndo?: () => void;

  constructor(
    private readonly config: LabConfig,
    private readonly session: Session,
    player: Player,
    private readonly isEmbed: boolean,
  ) {
    player.moved.on(() => this.changed.emit());
    session.waited.on(() => this.changed.emit());
    session.asked.on(() => this.withdrawUndo?.());
    preferred.on(() => this.set({ ...preferences }));
  }

  get current(): State {
    const { options, baselineFile, row, given } = this;
    const { wanted: run, wantedStep: step, inputs } = this.session;
    return { run, step, options, inputs, baselineFile, row, given };
  }

  get tab(): string {
    return tabOf(this.options);
  }

  /** Whether a comparison is on show. */
  get isComparing(): boolean {
    return this.tab === "compare" && this.options.baseline !== undefined;
  }

  /** The run that Reset and Clear go back to. In an embed, it is the one that the author chose. */
  get home(): Run {
    return this.isEmbed ? this.given : DEFAULT_RUN;
  }

  /** Changes some options in place. `undefined` removes one. */
  set(changes: Options): void {
    const options = withoutImplied({ ...this.options, ...changes });
    if (JSON.stringify(options) === JSON.stringify(this.options)) return;
    this.options = options;
    prefer(options);
    this.changed.emit();
  }

  /** Navigates to the current state with some parts changed. A new run ends any challenge. */
  visit(change: Partial<State>, landing?: Landing): () => void {
    const before = this.current;
    const ended = change.run && { challenge: undefined, experiment: undefined };
    const options = { ...before.options, tab: this.tab, ...ended, ...change.options };
    const fresh = change.run && { step: 0, inputs: [], row: undefined };
    return this.navigate({ ...before, ...fresh, ...change, options }, landing);
  }

  /** Opens a state as a new entry in the history. Returns the function that goes back. */
  navigate(next: State, landing?: Landing): () => void {
    const before = this.current;
    const undo = () => void this.navigate(before);
    this.leaving.emit();
    this.open(next, landing);
    if (this.dropsEdits(before, next)) this.offerUndo("Your edits were set aside.", undo);
    return undo;
  }

  /** An undo replaces the whole run, so the offer ends when the reader next changes the run. */
  offerUndo(text: string, undo: () => void, label = "Undo"): void {
    this.withdrawUndo = offer(text, label, undo);
  }

  /** Shows a state, and leaves the history alone. Resolves to false if its run was refused. */
  async open(state: State, landing?: Landing): Promise<boolean> {
    const { run, step, inputs, given = run } = state;
    const givenBefore = this.given;
    dismiss();
    this.options = withoutImplied(state.options);
    this.baselineFile = state.baselineFile;
    this.row = state.row;
    this.given = given;
    const opening = this.session.open(run, landing ?? step, inputs);
    prefer(this.options);
    this.changed.emit();
    this.opened.emit(state);
    try {
      if (!(await opening)) return true;
    } catch (error) {
      this.given = givenBefore;
      this.fail(error);
      return false;
    }
    // A link may spell its settings loosely. The scene has them in their standard spelling.
    if (this.given === run) this.given = this.session.scene.run;
    const lastStep = this.session.scene.frames.length - 1;
    if (step > lastStep) tell(`The link asks for step ${step}, but this run ends at ${lastStep}.`);
    this.changed.emit();
    return true;
  }

  fail(error: unknown): void {
    warn(error, "This link cannot be opened: ");
    this.failed.emit(error);
  }

  private dropsEdits(before: State, next: State): boolean {
    const name = this.config.editsParam ?? "";
    const edits = before.run.params[name];
    const areAuthors = this.isEmbed && edits === before.given?.params[name];
    const dropsTyping = (before.inputs?.length ?? 0) > (next.inputs?.length ?? 0);
    return dropsTyping || (edits !== undefined && !areAuthors && edits !== next.run.params[name]);
  }
}

/** The options sorted by name, without empty ones, and without a tab that the others imply. */
function withoutImplied({ tab, ...others }: Options): Options {
  const isImplied = tabOf({ tab, ...others }) === tabOf(others);
  const all = { ...others, tab: isImplied ? undefined : tab?.trim().toLowerCase() };
  const given = Object.entries(all).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.sort());
}
