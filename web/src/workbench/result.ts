/** What a run of the learner's code came to. */

import type { CellResult, ExerciseResult } from "../generated";
import { make } from "../ui/dom";

/** Python's result, or the page's word of why there is none. */
export interface Result extends Omit<ExerciseResult, "status"> {
  status: (ExerciseResult | CellResult)["status"] | "running" | "stopped";
}

export interface Actions {
  goToLine(line: number): void;
  watch(): void;
}

export function drawResult({ headline, mistake, trials, run }: Result, actions: Actions): Node[] {
  const parts: Node[] = [make("p", { className: "headline" }, headline)];
  if (mistake) parts.push(make("p", { className: "cause" }, mistake.message));
  if (mistake?.call) parts.push(make("p", { className: "call" }, make("code", {}, mistake.call)));
  const buttons = make("div", { className: "actions" });
  const line = mistake?.line;
  if (line)
    buttons.append(make("button", { onclick: () => actions.goToLine(line) }, `Go to line ${line}`));
  if (run) buttons.append(make("button", { onclick: actions.watch }, "Watch the failing run"));
  if (buttons.hasChildNodes()) parts.push(buttons);
  const rows = trials?.map(({ label, result, tone = "" }) =>
    make("li", {}, label, " ", make("span", { className: `badge ${tone}` }, result)),
  );
  if (rows) parts.push(make("ul", {}, ...rows));
  return parts;
}
