/** A run, as the page names it. */

import type { RunName } from "../generated";

export type Run = RunName;

export const DEFAULT_RUN: Run = { params: {}, schedule: [] };

export function sameRun(one: Run, other: Run): boolean {
  const key = ({ params, schedule }: Run) =>
    JSON.stringify([Object.entries(params).sort(), schedule]);
  return one.file === other.file && key(one) === key(other);
}
