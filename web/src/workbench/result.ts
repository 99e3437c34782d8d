/** What a run of the learner's code came to. */

import { Stopped } from "../engine";
import type { CellResult, ProgramResult } from "../generated";
import { make } from "../ui/dom";
import { Overdue } from "./runner";

/** Python's result, or the page's word of why there is none. */
export interface Result extends Omit<ProgramResult, "status"> {
  status: (CellResult | ProgramResult)["status"] | "running" | "stopped";
}

export interface Actions {
  goToLine(line: number): void;
  watch?(): void;
}

export function drawResult(result: Result, actions: Actions): Node[] {
  const { headline, caveat, mistake } = result;
  const parts: Node[] = [make("p", { className: "headline" }, headline)];
  if (caveat) parts.push(make("p", {}, caveat));
  if (mistake) parts.push(make("p", { className: "cause" }, mistake.message));
  const buttons = make("div", { className: "actions" });
  const line = mistake?.line;
  if (line)
    buttons.append(make("button", { onclick: () => actions.goToLine(line) }, `Go to line ${line}`));
  if (buttons.hasChildNodes()) parts.push(buttons);
  return parts;
}

/** The result of code that gave no answer. */
export function unfinished(error: Error): Result {
  const because = (message: string) => ({ message, line: null, call: null });
  if (error instanceof Stopped) return { status: "stopped", headline: "Stopped." };
  if (error instanceof Overdue) {
    return { status: "stopped", headline: error.message, mistake: because(error.advice) };
  }
  const headline = "Your code could not be run.";
  return { status: "mistake", headline, mistake: because(error.message) };
}
