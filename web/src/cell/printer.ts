/** The editor redraws all of its output for each write, so a busy `print` would hang the page. */

const MAX_LINES = 500;
const MAX_WIDTH = 2000;
/** This many lines are shown as they are printed. Later ones are sent in batches. */
const PROMPT_LINES = 20;
const BATCH_MS = 200;

export class Printer {
  private lines = 0;
  private waiting: string[] = [];
  private sentAt = 0;

  constructor(private readonly send: (text: string) => void) {}

  print(line: string): void {
    this.lines += 1;
    if (this.lines > MAX_LINES + 1) return;
    const full = this.lines > MAX_LINES;
    const short = line.length > MAX_WIDTH ? `${line.slice(0, MAX_WIDTH)}…` : line;
    this.waiting.push(full ? `[Only the first ${MAX_LINES} lines are shown.]` : short);
    if (full || this.lines <= PROMPT_LINES || Date.now() - this.sentAt > BATCH_MS) this.flush();
  }

  /** Sends the lines that are waiting, and resets the limit for the next run. */
  finish(): void {
    this.flush();
    this.lines = 0;
  }

  private flush(): void {
    if (this.waiting.length > 0) this.send(this.waiting.splice(0).join("\n"));
    this.sentAt = Date.now();
  }
}
