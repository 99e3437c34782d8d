/**
 * Checks a learner's solutions again after their challenges were revised, as the grader would.
 *
 * Only code that was solved in this browser runs here, and the learner has run all of it before.
 */

import type { ChallengeData } from "../generated";
import { warn } from "../ui/notices";
import { newEngine } from "../ui/python";
import { type Entry, keyOf, type Progress } from "./progress";

/** A check that takes longer is given up, and the solution is left as it is. */
const LIMIT_MS = 60_000;

export function isSolvedCode({ standing, answer }: Entry): boolean {
  return standing === "solved" && typeof answer === "string" && answer.includes("def ");
}

export async function checkRevised(
  progress: Progress,
  challenges: Map<string, ChallengeData>,
): Promise<void> {
  const engine = newEngine();
  const reopened: string[] = [];
  for (const entry of progress.answers.filter(isSolvedCode)) {
    const [key, answer] = [keyOf(entry), String(entry.answer)];
    const { edition = "", definition = {} } = challenges.get(key) ?? {};
    if (edition === entry.edition || !edition.endsWith(entry.edition)) continue;
    const timer = setTimeout(() => engine.stop(), LIMIT_MS);
    engine.start();
    const results = await engine
      .ask("code_challenge.check", { challenge: definition, answer })
      .catch(() => undefined);
    clearTimeout(timer);
    const isStillStored = progress.answers.some(
      (now) => keyOf(now) === key && now.edition === entry.edition,
    );
    if (!results || !isStillStored) continue;
    if (results.status === "passed") {
      progress.record({ ...entry, edition });
    } else {
      if (!progress.drafts.has(key)) progress.keepDraft(key, answer);
      // The wrong answer keeps its old edition, so that the grader can say that the challenge
      // changed.
      progress.record({ ...entry, standing: "missed" });
      progress.remove(entry);
      reopened.push(`“${definition.title}”`);
    }
  }
  engine.stop();
  if (reopened.length === 0) return;
  const titles = reopened.join(" and ");
  warn(`Your code no longer solves ${titles}, which now has stricter trials. Your code is kept.`);
}
