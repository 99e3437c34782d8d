/** Keeps the page's state in the address bar and the history, and opens what is found there. */

import type { ChallengeData, LabConfig } from "../generated";
import { elementAt } from "../ui/dom";
import { tell } from "../ui/notices";
import { carriedPreferences, type Preferences } from "../ui/preferences";
import { challengeIn, DEFAULT_RUN, FILE, type Link, readLink, sameRun, writeLink } from "./link";
import type { PageState, State } from "./state";

/** Browsers limit how often the history may change, so a burst of steps is written at its start and end. */
const REST_MS = 150;

/** What a history entry holds beside its address. */
type Unlinked = Omit<State, keyof Link> & { file?: string };

export class Address {
  private resting?: number;
  private isBehind = false;
  /** The hash that was last read or written. If the address has another, the reader typed it. */
  private knownHash?: string;
  /**
   * A refused link stays in the address, to be corrected, for as long as the page's own URL equals
   * this one.
   */
  private keptFor?: string;

  constructor(
    private readonly config: LabConfig,
    private readonly state: PageState,
  ) {
    state.changed.on(() => this.writeSoon());
    state.leaving.on(() => {
      this.write();
      // A frame's entries would land in its host's Back button.
      if (parent === window) this.change("pushState", this.url(state.current));
    });
    addEventListener("popstate", () => this.follow({}));
    // A click may be the start of leaving the page.
    addEventListener("click", () => this.isBehind && this.write(), { capture: true });
  }

  /** Opens the link that the page was loaded with. */
  start(): void {
    this.follow(carriedPreferences());
  }

  /** A link to a challenge that names no run opens the challenge's start. */
  read(fragment: string): Link {
    const link = readLink(fragment);
    const implied = this.startImpliedBy(link);
    return implied ? { ...link, run: implied.start, step: link.step || implied.shown } : link;
  }

  /** As much of the page's state as a link can carry to someone else. */
  get link(): Link {
    const { run, step, options } = this.state.current;
    const hasFile = run.file !== undefined || options.baseline === FILE;
    const kept = hasFile ? { ...options, baseline: undefined, tab: undefined } : options;
    if (run.file !== undefined) return { run: DEFAULT_RUN, step: 0, options: kept };
    return this.spelledOut({ run, step, options: kept });
  }

  get sharedUrl(): string {
    return urlOf(this.link);
  }

  private url({ run, step, options }: Link): string {
    if (run.file === undefined) return urlOf(this.spelledOut({ run, step, options }));
    return urlOf({ run: DEFAULT_RUN, step, options: { ...options, run: FILE } });
  }

  /** A link's challenge, if the link names no run and the challenge starts from another. */
  private startImpliedBy({ run, options }: Link): ChallengeData | undefined {
    const challenge = challengeIn(this.config, options);
    if (!challenge || !sameRun(run, DEFAULT_RUN)) return undefined;
    return sameRun(run, challenge.start) ? undefined : challenge;
  }

  /** A link with no settings opens a challenge's start, so an attempt with the defaults names them. */
  private spelledOut(link: Link): Link {
    const names = Object.keys(this.startImpliedBy(link)?.start.params ?? {});
    const defaults = names.map((name) => [name, this.config.defaults[name] ?? ""]);
    const params = { ...Object.fromEntries(defaults), ...link.run.params };
    return { ...link, run: { ...link.run, params } };
  }

  private async follow(carried: Preferences): Promise<void> {
    const { hash, href } = location;
    this.knownHash = hash;
    // This link leads to a place on the page. Once the browser has gone there, the address names
    // the run again.
    const place = elementAt(hash);
    if (place) {
      const isOnLearnTab = place.closest("#learn-panel[hidden]") !== null;
      this.state.set({ ...carried, ...(isOnLearnTab && { tab: "learn", challenge: undefined }) });
      if (isOnLearnTab && parent === window) place.scrollIntoView();
      setTimeout(() => this.write(), REST_MS);
      return;
    }
    try {
      const { state, lacksFile } = withUnlinked(this.read(hash), history.state ?? {});
      const opening = this.state.open({ ...state, options: { ...carried, ...state.options } });
      if (lacksFile) tell("This address was copied while a file was open. Open that file again.");
      if (await opening) return;
    } catch (error) {
      this.state.fail(error);
    }
    this.keptFor = this.url(this.state.current);
    this.change("replaceState", href, null);
  }

  private writeSoon(): void {
    this.isBehind = true;
    // Every keystroke is written, since a reload gives no time to catch up.
    const isTyping = (this.state.current.inputs?.length ?? 0) > 0;
    // The write waits for a microtask, so that a change with several parts is written whole.
    if (this.resting === undefined || isTyping) queueMicrotask(() => this.isBehind && this.write());
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.resting = undefined;
      if (this.isBehind) this.write();
    }, REST_MS);
  }

  private write(): void {
    const url = this.url(this.state.current);
    this.isBehind = false;
    if (location.hash !== this.knownHash || url === this.keptFor) return;
    this.keptFor = undefined;
    this.change("replaceState", url);
  }

  private get unlinked(): Unlinked {
    const { run, inputs, baselineFile, row, given } = this.state.current;
    return { file: run.file, inputs, baselineFile, row, given };
  }

  private change(
    how: "pushState" | "replaceState",
    url: string,
    unlinked: Unlinked | null = this.unlinked,
  ): void {
    try {
      history[how](unlinked, "", url);
      this.knownHash = location.hash;
    } catch {
      // Some sandboxes have no history. Share still gives the link.
    }
  }
}

function urlOf(link: Link): string {
  const fragment = writeLink(link);
  return location.href.replace(/#.*/, "") + (fragment && `#${fragment}`);
}

function withUnlinked(link: Link, { file, ...rest }: Unlinked) {
  const { run: source, ...options } = link.options;
  const lacksRun = source === FILE && file === undefined;
  const lacksBaseline = options.baseline === FILE && rest.baselineFile === undefined;
  if (lacksBaseline) delete options.baseline;
  const run = source === FILE && file !== undefined ? { ...DEFAULT_RUN, file } : link.run;
  const state: State = { ...rest, run, step: lacksRun ? 0 : link.step, options };
  return { state, lacksFile: lacksRun || lacksBaseline };
}
