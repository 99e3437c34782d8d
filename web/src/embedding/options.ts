/** The `ui.` options that shape an embed. frame.css does the showing and hiding. */

import { type Options as Given, type Link, writeLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import { foldSettings } from "../lab/settings";
import { findAll } from "../ui/dom";
import { dismiss, warn } from "../ui/notices";
import { Signal } from "../ui/signal";
import { describe } from "./requests";

/** Each option's values, the default first. */
const CHOICES = {
  settings: ["show", "lock", "hide"],
  lesson: ["hide", "show"],
  theme: ["system", "light", "dark"],
  speed: ["1", "0.5", "2", "4", "8"],
} as const;
const LOOKS = [...Object.keys(CHOICES), "free"];
/** These say what is shown, not how, and other parts of the page read them. */
const CONTENTS = ["challenge", "experiment", "baseline", "tab"];

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

export class Options {
  /** An option was wrong, and its default is in force. */
  readonly refused = new Signal<Error>();

  constructor(private readonly page: LabPage) {
    page.state.opened.on(() => this.apply());
  }

  /** Whether two links differ, and only in how the page looks. */
  isAllThatDiffers(one: Link, other: Link): boolean {
    const content = (link: Link) =>
      writeLink({ ...link, options: only(link.options, (name) => CONTENTS.includes(name)) });
    return content(one) === content(other) && writeLink(one) !== writeLink(other);
  }

  /** Changes how the page looks, and leaves the run alone. */
  change(given: Given): void {
    const { state } = this.page;
    const looks = Object.keys({ ...state.options, ...given }).filter((n) => !CONTENTS.includes(n));
    state.set(Object.fromEntries(looks.map((name) => [name, given[name]])));
    dismiss();
    this.apply();
  }

  private apply(): void {
    const { state, settings } = this.page;
    const { chosen, free, problems } = read(state.options, settings.names);
    Object.assign(document.documentElement.dataset, chosen);

    // A challenge decides for itself which settings are free.
    const pinned = chosen.settings !== "show" && state.options.challenge === undefined;
    const fixed = pinned ? settings.names.filter((name) => !free.includes(name)) : undefined;
    settings.lock("embed", fixed, "Fixed by this page.");
    if (pinned) {
      // With the tabs gone, the list of challenges would lead out of the author's run.
      if (state.tab === "challenges") state.set({ tab: "run" });
      foldSettings(settings.form);
      for (const fold of findAll<HTMLDetailsElement>(settings.form, "details")) {
        if (fold.querySelector("[data-setting]:not(.locked)")) fold.open = true;
      }
    }

    if (problems.length === 0) return;
    const error = new Error(problems.join(" "));
    warn(error);
    this.refused.emit(error);
  }
}

function read(given: Given, settings: string[]) {
  const problems: string[] = [];
  const known = [...LOOKS, ...CONTENTS];
  for (const name of Object.keys(given).filter((name) => !known.includes(name))) {
    const names = either.format(known.map((option) => `ui.${option}`));
    problems.push(`There is no option ${describe(`ui.${name}`)}. Use ${names}.`);
  }

  const chosen: Record<string, string> = {};
  for (const [name, values] of Object.entries(CHOICES)) {
    const typed = given[name] ?? values[0];
    const value = values.find((value) => value === typed.trim().toLowerCase());
    if (!value)
      problems.push(`ui.${name} cannot be ${describe(typed)}. Use ${either.format(values)}.`);
    chosen[name] = value ?? values[0];
  }

  const free: string[] =
    given.free
      ?.toLowerCase()
      .replaceAll("-", "_")
      .match(/[^\s,;]+/g) ?? [];
  const stray = free.find((name) => !settings.includes(name));
  if (stray)
    problems.push(`ui.free cannot name ${describe(stray)}. Use ${either.format(settings)}.`);
  if (free.length > 0 && chosen.settings === "show") {
    problems.push("ui.free needs ui.settings=lock or ui.settings=hide. Add one.");
  }
  return { chosen, free, problems };
}

function only(given: Given, keeps: (name: string) => boolean): Given {
  return Object.fromEntries(Object.entries(given).filter(([name]) => keeps(name)));
}
