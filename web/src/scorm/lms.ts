/** One session with a course system, through the API of SCORM 1.2. */

/** Each method answers with text, though some systems give a boolean for "true". */
interface Api {
  LMSInitialize(empty: ""): unknown;
  LMSGetValue(name: string): unknown;
  LMSSetValue(name: string, value: string): unknown;
  LMSCommit(empty: ""): unknown;
  LMSFinish(empty: ""): unknown;
  LMSGetLastError(): unknown;
}

const STATUS = "cmi.core.lesson_status";
const KEPT = [STATUS, "cmi.core.score.raw", "cmi.core.lesson_location"];

export class Lms {
  /** What the last session left in `cmi.suspend_data`. */
  readonly saved: string;
  private readonly began = Date.now();
  /** The values that the server is known to have. */
  private readonly confirmed: Record<string, string>;
  private hasFailed = false;
  private checks: Promise<unknown> = Promise.resolve();

  /** Gives no session if the earlier progress cannot be read, since a save would overwrite it. */
  static connect(): Lms | undefined {
    const api = apiAbove(window) ?? attempt(() => apiAbove(top?.opener));
    return api && attempt(() => new Lms(api));
  }

  private constructor(private readonly api: Api) {
    api.LMSInitialize("");
    this.saved = this.get("cmi.suspend_data");
    if (Number(api.LMSGetLastError()) !== 0) throw new Error("The course system did not answer.");
    const isNew = this.get(STATUS) === "not attempted";
    this.confirmed = Object.fromEntries(KEPT.map((name) => [name, this.get(name)]));
    this.confirmed["cmi.core.exit"] = "";
    // A package may not set "not attempted". The nearest status that it may set is "browsed".
    if (isNew) this.confirmed[STATUS] = "browsed";
    // Moodle completes an attempt that ends as "not attempted", even in a preview.
    if (isNew && this.mode !== "normal") this.send({ [STATUS]: "browsed" });
  }

  /** A course system keeps marks only in the normal mode. */
  get mode(): "normal" | "preview" | "review" {
    const mode = this.get("cmi.core.lesson_mode");
    if (mode === "review") return "review";
    return mode === "browse" || this.get("cmi.core.credit") === "no-credit" ? "preview" : "normal";
  }

  /** The course system gives the name as "Lovelace, Ada". */
  get learnerName(): string {
    const written = this.get("cmi.core.student_name");
    return written.replace(/^([^,]*),([^,]*)$/, "$2 $1").trim();
  }

  get(name: string): string {
    return String(this.api.LMSGetValue(name) ?? "");
  }

  /**
   * Resolves to whether the server has the values and the suspend data.
   *
   * Moodle sends only the values that changed, and counts them as sent even if the request fails.
   * So after a failure, the values that the server already has are committed first. The new values
   * are then a change again. The caller makes the suspend data differ at every commit.
   */
  async commit(values: Record<string, string>, suspendData: string): Promise<boolean> {
    if (this.hasFailed) this.send(this.confirmed);
    this.hasFailed = !this.send({ ...values, "cmi.suspend_data": suspendData });
    // An earlier commit that turns out to have failed leaves this one incomplete too.
    this.checks = Promise.all([this.checks, this.checkConnection()]);
    await this.checks;
    if (!this.hasFailed) Object.assign(this.confirmed, values);
    return !this.hasFailed;
  }

  finish(): void {
    const time = new Date(Date.now() - this.began).toISOString().slice(11, 19);
    attempt(() => this.api.LMSSetValue("cmi.core.session_time", time));
    attempt(() => this.api.LMSFinish(""));
  }

  private send(values: Record<string, string>): boolean {
    const answers = attempt(() => [
      ...Object.entries(values).map(([name, value]) => this.api.LMSSetValue(name, value)),
      this.api.LMSCommit(""),
    ]);
    return answers?.every((answer) => String(answer) === "true") ?? false;
  }

  /** Without a connection, Moodle reports a commit as a success. It also serves this page. */
  private async checkConnection(): Promise<void> {
    try {
      await fetch(location.href, { method: "HEAD", cache: "no-store", redirect: "manual" });
    } catch {
      this.hasFailed = true;
    }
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
