/**
 * Answers from elsewhere: a hand-in, or an embed's link. They count once they are judged here.
 *
 * Such code is never run here. It stays unjudged until the learner checks it in its own card.
 */

import { Refusal } from "../engine";
import { Checker } from "../explore/checker";
import type { ChallengeData, HandInData } from "../generated";
import type { LabPage } from "../lab/page";
import type { GivenFile } from "../ui/files";
import { offer, tell, warn } from "../ui/notices";
import { Queue } from "../ui/queue";
import { type Entry, keyOf, type Progress } from "./progress";
import { checkRevised, isSolvedCode } from "./revisions";

/** The value of `ui.answers`, with which an embed takes its answers to the full page. */
export function answersOption({ answers, tries }: Progress): string | undefined {
  const pairs = answers.map((entry) => [keyOf(entry), entry.answer]);
  return pairs.length > 0 ? JSON.stringify({ ...Object.fromEntries(pairs), tries }) : undefined;
}

export type LoadHandIns = (files: GivenFile[]) => Promise<void>;

export function mountAnswerImport({ engine, state, progress, isEmbed }: LabPage): LoadHandIns {
  const checker = new Checker(engine);
  const imports = new Queue();
  let hasCheckedRevisions = false;
  state.opened.on(takeFromLink);
  engine.changed.on(judgeOnceReady);
  return load;

  /** Loads hand-ins. Nothing is added unless every file can be read, and all are one learner's. */
  async function load(files: GivenFile[]): Promise<void> {
    if (engine.status !== "ready") tell("Python is starting, and will then load your answers.");
    const me = { learner: progress.name.trim(), student_id: progress.studentId.trim() };
    const handIns: HandInData[] = [];
    for (const { name, bytes } of files) {
      const handIn = await engine.ask("challenge.hand_in", { name, ...me }, { files: [bytes] });
      handIns.push(handIn);
      if (!handIn.is_own) continue;
      me.learner ||= handIn.name;
      me.student_id ||= handIn.student_id;
    }
    const addAll = () =>
      imports.add(async () => {
        const takesId = !progress.studentId.trim() && me.student_id !== "";
        if (!progress.name.trim()) progress.rename(me.learner);
        if (takesId) progress.identify(me.student_id);
        const results: Result[] = [];
        for (const { answers, tries } of handIns) {
          add(answers, tries);
          results.push(...(await judgeAll()));
        }
        tell(summarise(results) + (takesId ? ` Your student ID is now ${me.student_id}.` : ""));
      });
    const other = handIns.find((handIn) => !handIn.is_own);
    if (!other) return addAll();
    const [theirs, mine] = [who(other.name, other.student_id), who(me.learner, me.student_id)];
    const doubt = `This hand-in is from ${theirs}, and you are ${mine}. Nothing was added.`;
    offer(doubt, "It is mine: add its answers", () => addAll().catch(warn));
  }

  function takeFromLink(): void {
    const { answers } = state.options;
    if (answers === undefined) return;
    // The answers are private to the learner, and must not appear in a shared link.
    state.set({ answers: undefined });
    try {
      const { tries, ...given } = { ...JSON.parse(answers) };
      add(given, Array.isArray(tries) ? tries : []);
    } catch {
      warn("The answers in this link are cut off. Use Hand in where you gave them.");
    }
    judgeOnceReady();
  }

  function add(answers: HandInData["answers"], tries: unknown[]): void {
    progress.addTries(tries);
    for (const [key, answer] of Object.entries(answers)) {
      const [, lab, challenge] = /^([\w-]+)\/([\w-]+)$/.exec(key) ?? [];
      if (!lab || !challenge) continue;
      progress.record({ lab, challenge, edition: "", answer, standing: "unjudged" });
    }
  }

  function judgeOnceReady(): void {
    if (engine.status !== "ready") return;
    imports
      .add(async () => {
        if (newlyAdded().length > 0) tell(summarise(await judgeAll()));
      })
      .catch(warn);
    if (hasCheckedRevisions || !progress.answers.some(isSolvedCode)) return;
    hasCheckedRevisions = true;
    // If the list cannot be fetched, the next page tries again.
    challenges().then(
      (known) => checkRevised(progress, known),
      () => {},
    );
  }

  /** Code that waits for the learner has been given its challenge's edition. */
  function newlyAdded(): Entry[] {
    return progress.unjudged.filter((entry) => !entry.edition);
  }

  async function judgeAll(): Promise<Result[]> {
    const known = await challenges();
    const results: Result[] = [];
    for (const entry of newlyAdded()) {
      const challenge = known.get(keyOf(entry));
      if (challenge?.kind === "code") {
        results.push(setAside(entry, challenge));
        continue;
      }
      const solved = challenge !== undefined && (await solves(entry, challenge));
      const edition = challenge?.edition ?? "";
      // An answer to a challenge that this site lacks is still kept, for the next hand-in.
      progress.record({ ...entry, edition, standing: solved ? "solved" : "missed" });
      progress.remove(entry);
      results.push({ key: keyOf(entry), solved, isKnown: challenge !== undefined });
    }
    return results;
  }

  function setAside(entry: Entry, { edition }: ChallengeData): Result {
    const solved = progress.solution(entry.lab, entry.challenge, edition) !== undefined;
    const waits = !solved && typeof entry.answer === "string";
    if (waits) progress.record({ ...entry, edition });
    else progress.remove(entry);
    return { key: keyOf(entry), solved, isKnown: true, waits };
  }

  async function solves({ lab, answer }: Entry, { definition }: ChallengeData): Promise<boolean> {
    if (answer === null) return false;
    const request = { lab, challenge: definition, answer };
    const { signal } = new AbortController();
    try {
      return (await checker.ask("challenge.judge", request, signal, () => {})).solved;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  async function challenges(): Promise<Map<string, ChallengeData>> {
    const url = `${isEmbed ? "../" : ""}challenges.json`;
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

function who(name: string, studentId: string): string {
  return [name.slice(0, 60), studentId && `(${studentId.slice(0, 60)})`].filter(Boolean).join(" ");
}

interface Result {
  key: string;
  solved: boolean;
  isKnown: boolean;
  /** Whether the answer is code that has not been run. */
  waits?: boolean;
}

function summarise(results: Result[]): string {
  const count = (counts: (result: Result) => boolean) =>
    new Set(results.filter(counts).map(({ key }) => key)).size;
  const all = count(() => true);
  const solved = count((result) => result.solved);
  const unknown = count((result) => !result.isKnown);
  const added = `Added your answers to ${all} challenge${all === 1 ? "" : "s"}: ${solved} solved.`;
  const waiting = count((result) => result.waits === true);
  return [
    added,
    unknown > 0 && `This site does not have ${unknown} of them.`,
    waiting > 0 &&
      `Code is not run until you open its challenge and check it (${waiting} of them).`,
  ]
    .filter(Boolean)
    .join(" ");
}
