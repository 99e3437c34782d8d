/** What Python tells a lab page. draw/scene.py and site/pages/lab.py write these shapes. */

import type { Frame, Scene } from "../player/scene";

/** A run's name: parameters that differ from their defaults, as text, and the steps chosen. */
export interface Run {
  params: Record<string, string>;
  schedule: string[];
  /** The text of a replay that is shown as recorded, which nothing else can name. */
  file?: string;
}

export const DEFAULT_RUN: Run = { params: {}, schedule: [] };

export interface Choice {
  actor: string;
  name: string;
  tone: string;
  /** The digit that chooses this actor, the same at every step. */
  key: string;
  /** What the move would do. */
  text: string;
}

export interface LabFrame extends Frame {
  /** Where this is in the story. The reader's own moves do not shift it. */
  mark: number;
  /** Who may move next. */
  choices: Choice[];
  /** The controls of the view's own form whose text changes at this frame. */
  fields: Record<string, string>;
}

export interface LabScene extends Scene {
  frames: LabFrame[];
  run: Run;
  /** Every parameter, as text. */
  values: Record<string, string>;
  /** Why each setting that has no effect has none. */
  idle: Record<string, string>;
  /** The settings that the chosen schedule overrules, and the value that it gives each. */
  decided: Record<string, string>;
  /** The actor of every step. */
  schedule: string[];
  verdict: string;
  /** The text of the replay file. */
  replay: string;
  /** Set when this was read from a file and not computed: what to tell the reader of it. */
  recorded: string | null;
}

/** Something that the reader did in a view's own form. */
export interface Input {
  mark: number;
  action: string;
  field: string;
  value: string;
  /** Whether it replaces the move that the keystroke before it made. */
  continues: boolean;
}

export interface LabConfig {
  lab: string;
  onChange: "play" | "wait" | "stay";
  defaults: Record<string, string>;
  /** The runs that the build rendered into the page, the default first. */
  prebuilt: Run[];
  /** Where each challenge opens. */
  starts: { challenge: string; run: Run; step: number }[];
  /** The parameter that holds the reader's own moves, if the view has a form. */
  editsParam: string | null;
}

export function sameRun(one: Run, other: Run): boolean {
  const key = ({ params, schedule }: Run) =>
    JSON.stringify([Object.entries(params).sort(), schedule]);
  return one.file === other.file && key(one) === key(other);
}
