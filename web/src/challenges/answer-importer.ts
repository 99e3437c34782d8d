/** Answers from elsewhere: a hand-in, or an embed's link. They count once they are judged here. */

import { Refusal } from "../engine";
import type { Checker } from "../explore/checker";
import type { ChallengeData, HandInData } from "../generated";
import type { LabPage } from "../lab/page";
import type { GivenFile } from "../ui/files";
import { tell, warn } from "../ui/notices";
import { Queue } from "../ui/queue";
import { type Entry, keyOf, type Progress } from "./progress";

/** The value of `ui.answers`, with which an embed takes its answers to the full page. */
export function answersOption({ answers }: Progress): string | undefined {
  const pairs = answers.map((entry) => [keyOf(entry), entry.answer]);
  return pairs.length > 0 ? JSON.stringify(Object.fromEntries(pairs)) : undefined;
}

export class AnswerImporter {
  private readonly imports = new Queue();

  constructor(
    private readonly page: LabPage,
    private readonly progress: Progress,
    private readonly checker: Checker,
  ) {
    const { engine, state } = page;
    state.opened.on(() => this.takeFromLink());
    engine.changed.on(() => this.judgeOnceReady());
    page.handInsGiven.on((files) => this.load(files).catch(warn));
  }

  /** Nothing is added unless every file can be read. */
  async load(files: GivenFile[]): Promise<void> {
    const { engine } = this.page;
    if (engine.status !== "ready") tell("Python is starting, and will then load your answers.");
    const read = ({ name, bytes }: GivenFile) =>
      engine.ask("hand_in", { name }, { files: [bytes] });
    const handIns = await Promise.all(files.map(read));
    await this.imports.add(async () => {
      const results: Result[] = [];
      for (const { name, answers } of handIns) {
        if (!this.progress.name.trim()) this.progress.rename(name);
        this.add(answers);
        results.push(...(await this.judgeAll()));
      }
      tell(summarise(results));
    });
  }

  private takeFromLink(): void {
    const { state } = this.page;
    const { answers } = state.options;
    if (answers === undefined) return;
    // They are the learner's, and must not go out in a shared link.
    state.set({ answers: undefined });
    try {
      this.add({ ...JSON.parse(answers) });
    } catch {
      warn("The answers in this link are cut off. Use Hand in where you gave them.");
    }
    this.judgeOnceReady();
  }

  private add(answers: HandInData["answers"]): void {
    for (const [key, answer] of Object.entries(answers)) {
      const [, lab, challenge] = /^([\w-]+)\/([\w-]+)$/.exec(key) ?? [];
      if (!lab || !challenge) continue;
      this.progress.record({ lab, challenge, edition: "", answer, standing: "unjudged" });
    }
  }

  private judgeOnceReady(): void {
    if (this.page.engine.status !== "ready") return;
    this.imports
      .add(async () => {
        if (this.progress.unjudged.length > 0) tell(summarise(await this.judgeAll()));
      })
      .catch(warn);
  }

  private async judgeAll(): Promise<Result[]> {
    const known = await this.challenges();
    const results: Result[] = [];
    for (const entry of this.progress.unjudged) {
      const challenge = known.get(keyOf(entry));
      const solved = challenge !== undefined && (await this.solves(entry, challenge));
      const edition = challenge?.edition ?? "";
      // One that this site lacks is kept all the same, for the next hand-in.
      this.progress.record({ ...entry, edition, standing: solved ? "solved" : "missed" });
      this.progress.remove(entry);
      results.push({ key: keyOf(entry), solved, isKnown: challenge !== undefined });
    }
    return results;
  }

  private async solves({ lab, answer }: Entry, { definition }: ChallengeData): Promise<boolean> {
    const request = { lab, challenge: definition, answer };
    const { signal } = new AbortController();
    try {
      return (await this.checker.ask("judge", request, signal, () => {})).solved;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  private async challenges(): Promise<Map<string, ChallengeData>> {
    const url = `${this.page.isEmbed ? "../" : ""}challenges.json`;
    const byLab: Record<string, ChallengeData[]> = await fetch(url, { cache: "no-cache" })
      .then((response) => response.json())
      .catch(() => {
        throw new Error("Your answers are kept, but cannot be checked now. Reload to try again.");
      });
    const pairs = Object.entries(byLab).flatMap(([lab, all]) =>
      all.map((one) => [keyOf({ lab, challenge: one.id }), one] as const),
    );
    return new Map(pairs);
  }
}

interface Result {
  key: string;
  solved: boolean;
  isKnown: boolean;
}

function summarise(results: Result[]): string {
  const count = (counts: (result: Result) => boolean) =>
    new Set(results.filter(counts).map(({ key }) => key)).size;
  const [all, solved, unknown] = [
    count(() => true),
    count((r) => r.solved),
    count((r) => !r.isKnown),
  ];
  const added = `Added your answers to ${all} challenge${all === 1 ? "" : "s"}: ${solved} solved.`;
  return unknown > 0 ? `${added} This site does not have ${unknown} of them.` : added;
}
