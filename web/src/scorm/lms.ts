/** One session with a course system, through the API of SCORM 1.2. */

/** Each answers with text, though some systems give a boolean for "true". */
interface Api {
  LMSInitialize(empty: ""): unknown;
  LMSGetValue(name: string): unknown;
  LMSSetValue(name: string, value: string): unknown;
  LMSCommit(empty: ""): unknown;
  LMSFinish(empty: ""): unknown;
  LMSGetLastError(): unknown;
}

export class Lms {
  /** What the last session left in `cmi.suspend_data`. */
  readonly saved: string;
  private readonly began = Date.now();

  /** Nothing, unless the earlier progress can be read: it must not be overwritten unseen. */
  static connect(): Lms | undefined {
    const api = apiAbove(window) ?? attempt(() => apiAbove(top?.opener));
    return api && attempt(() => new Lms(api));
  }

  private constructor(private readonly api: Api) {
    api.LMSInitialize("");
    this.saved = this.get("cmi.suspend_data");
    if (Number(api.LMSGetLastError()) !== 0) throw new Error("The course system did not answer.");
  }

  /** False in a preview or a review, in which a course system keeps no marks. */
  get givesCredit(): boolean {
    const isLooking = ["browse", "review"].includes(this.get("cmi.core.lesson_mode"));
    return !isLooking && this.get("cmi.core.credit") !== "no-credit";
  }

  /** It comes as "Lovelace, Ada". */
  get learnerName(): string {
    const written = this.get("cmi.core.student_name");
    return written.replace(/^([^,]*),([^,]*)$/, "$2 $1").trim();
  }

  get(name: string): string {
    return String(this.api.LMSGetValue(name) ?? "");
  }

  /** False if the course system did not take all of it. */
  commit(values: Record<string, string>): boolean {
    const answers = attempt(() => [
      ...Object.entries(values).map(([name, value]) => this.api.LMSSetValue(name, value)),
      this.api.LMSCommit(""),
    ]);
    return answers?.every((answer) => String(answer) === "true") ?? false;
  }

  finish(): void {
    const time = new Date(Date.now() - this.began).toISOString().slice(11, 19);
    attempt(() => this.api.LMSSetValue("cmi.core.session_time", time));
    attempt(() => this.api.LMSFinish(""));
  }
}

function apiAbove(frame?: Window & { API?: Api }): Api | undefined {
  if (!frame) return undefined;
  return attempt(() => frame.API) ?? (frame.parent === frame ? undefined : apiAbove(frame.parent));
}

/** A window of another origin throws when it is read, and a course system may throw at any time. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
