/** How a page names a run, and its link: a fragment such as `#policy=last_write_wins&schedule=a,b&step=3&ui.theme=dark`. */

import type { LabConfig, RunName } from "../generated";

export type Run = RunName;

export const DEFAULT_RUN: Run = { params: {}, schedule: [] };

export function sameRun(one: Run, other: Run): boolean {
  const key = ({ params, schedule }: Run) =>
    JSON.stringify([Object.entries(params).sort(), schedule]);
  return one.file === other.file && key(one) === key(other);
}

/** A page's options, without the `ui.` prefix. */
export type Options = Record<string, string | undefined>;

export interface Link {
  run: Run;
  step: number;
  options: Options;
}

/** In `ui.run` or `ui.baseline`: a replay file, which only the tab that opened it has. */
export const FILE = "file";

/** The tab that a link opens. */
export function tabOf({ tab, challenge, baseline }: Options): string {
  if (challenge !== undefined) return "challenges";
  return tab?.trim().toLowerCase() ?? (baseline === undefined ? "run" : "compare");
}

/** The challenge that a link opens, if the lab has it. */
export function challengeIn({ challenges }: LabConfig, { challenge }: Options) {
  return challenges.find(({ id }) => id === challenge?.trim().toLowerCase());
}

/** Settings are passed on as they were typed, because Python validates them. */
export function readLink(fragment: string): Link {
  const params = new Map<string, string>();
  const options = new Map<string, string>();
  for (const [typed, value] of new URLSearchParams(fragment.replace(/^#/, ""))) {
    const name = typed.trim().toLowerCase();
    const [into, key] = name.startsWith("ui.") ? [options, name.slice(3)] : [params, name];
    if (into.has(key)) throw new Error(`${name} is given twice. Keep one.`);
    into.set(key, value);
  }
  const step = params.get("step")?.trim() || "0";
  if (!/^\d+$/.test(step)) {
    throw new Error(`step cannot be “${step.slice(0, 40)}”. Use a whole number, 0 or more.`);
  }
  const schedule = params.get("schedule")?.match(/[^\s,;]+/g) ?? [];
  params.delete("step");
  params.delete("schedule");
  return {
    run: { params: Object.fromEntries(params), schedule },
    step: Number(step),
    options: Object.fromEntries(options),
  };
}

export function writeLink({ run, step, options }: Link): string {
  const pairs = Object.entries(run.params);
  if (run.schedule.length > 0) pairs.push(["schedule", run.schedule.join(",")]);
  if (step > 0) pairs.push(["step", String(step)]);
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined) pairs.push([`ui.${name}`, value]);
  }
  return pairs.map((pair) => pair.map(encode).join("=")).join("&");
}

/** Commas stay readable. Brackets and quotes do not, since chat and Markdown end a link there. */
function encode(text: string): string {
  return encodeURIComponent(text)
    .replaceAll("%2C", ",")
    .replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
