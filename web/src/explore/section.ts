/**
 * The chart or the table: Python's markup for some settings, or a message that says why there is
 * none yet.
 */

import type { Run } from "../lab/link";
import { find, setText } from "../ui/dom";
import { Signal } from "../ui/signal";
import type { CheckReport } from "./checker";

type Params = Run["params"];

const REMEMBERED = 24;

/** A key that is equal for settings that agree on all but the `ignored` ones. */
export function keyOf(params: Params, ignored: string[] = []): string {
  const kept = Object.entries(params).filter(([name]) => !ignored.includes(name));
  return JSON.stringify(kept.sort());
}

export class Section {
  /** There is new markup. */
  readonly drawn = new Signal();
  /** The button that says Cancel, or Check again. */
  readonly button: HTMLElement;

  private readonly result: HTMLElement;
  private readonly message: HTMLElement;
  private readonly meter: HTMLProgressElement;
  private readonly known = new Map<string, string>();
  private shown?: string;

  constructor(
    readonly root: HTMLElement,
    readonly kind: "check.chart" | "check.table",
    private readonly ignored: string[],
  ) {
    this.result = find(root, ".result");
    this.message = find(root, ".checking p");
    this.meter = find(root, ".checking progress");
    this.button = find(root, ".checking button");
  }

  get state(): string | undefined {
    return this.root.dataset.state;
  }

  remember(params: Params, markup: string): void {
    this.known.set(keyOf(params, this.ignored), markup);
    // The first few results came with the page, and need no Python.
    const [, , oldest] = this.known.keys();
    if (oldest && this.known.size > REMEMBERED) this.known.delete(oldest);
  }

  /** Shows the answer for these settings if it is known, and otherwise waits for it. */
  turnTo(params: Params): void {
    const markup = this.known.get(keyOf(params, this.ignored));
    if (markup === undefined) {
      // What is on show stays for now, faded, so that a quick answer makes nothing jump.
      this.result.inert = true;
      this.meter.value = 0;
      this.enter("busy", "Waiting for Python…");
      return;
    }
    this.draw(markup);
    if (document.activeElement === this.button) this.focus();
    this.enter("done", "");
  }

  /** Shows that this check is waiting for a long check to end. */
  queue(): void {
    this.dropStale();
    this.enter("queued", "This is checked next.");
  }

  progress(report: CheckReport): void {
    if ("markup" in report) {
      this.draw(report.markup);
      return;
    }
    this.dropStale();
    this.enter("busy", `${report.text}…`);
    this.meter.value = report.fraction;
  }

  stop(message: string): void {
    this.dropStale();
    this.enter("stopped", message);
  }

  focus(): void {
    find(this.root, "h2").focus();
  }

  /** The result is inert while it belongs to other settings than the reader's. */
  private dropStale(): void {
    if (this.result.inert) this.draw("");
  }

  private draw(markup: string): void {
    this.result.inert = false;
    if (markup === this.shown) return;
    this.shown = this.result.innerHTML = markup;
    this.drawn.emit();
  }

  private enter(state: "done" | "busy" | "queued" | "stopped", message: string): void {
    this.root.dataset.state = state;
    this.message.textContent = message;
    setText(this.button, state === "stopped" ? "Check again" : "Cancel");
  }
}
