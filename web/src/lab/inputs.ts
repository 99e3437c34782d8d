/**
 * What the reader does in a view's own form. Python makes each input a move in the run, which
 * shifts the steps after it. So a place in a run is known by its frame's mark, and not by its step.
 */

import type { FormInput, LabScene } from "../generated";
import type { Session } from "./session";

/** An input replaces the last one that is waiting, if both do the same thing at the same place. */
export function sendInput(session: Session, input: FormInput): Promise<boolean> {
  const waiting = session.inputs;
  const last = waiting.at(-1);
  const repeats = (["mark", "action", "field"] as const).every((k) => last?.[k] === input[k]);
  const inputs = repeats
    ? [...waiting.slice(0, -1), { ...input, continues: last?.continues ?? false }]
    : [...waiting, input];
  return session.replaceInputs(inputs);
}

/** The step of `next` that matches a step of `scene`. */
export function samePlace(scene: LabScene, step: number, next: LabScene): number {
  const mark = scene.frames[step]?.mark ?? 0;
  const last = marksOf(next).lastIndexOf(mark);
  if (last < 0) return step;
  const offset = step - marksOf(scene).indexOf(mark);
  return Math.min(marksOf(next).indexOf(mark) + offset, last);
}

/** A step, or the last of the moves that the reader has just made there. */
export function afterInputs(scene: LabScene, step: number, inputs: FormInput[]): number {
  const made = inputs.find(({ mark }) => mark === scene.frames[step]?.mark);
  return made ? marksOf(scene).lastIndexOf(made.mark) : step;
}

function marksOf({ frames }: LabScene): number[] {
  return frames.map(({ mark }) => mark);
}
