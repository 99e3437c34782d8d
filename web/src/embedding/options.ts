/** The `ui.` options that shape an embed. frame.css does the showing and hiding. */

import { type Link, type Options, tabOf, writeLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import type { PageState } from "../lab/state";
import { dismiss, warn } from "../ui/notices";
import { describe } from "./protocol";

/** Each option's values, the default first. */
const CHOICES = {
  settings: ["show", "lock", "hide"],
  lesson: ["hide", "show"],
  theme: ["system", "light", "dark"],
  speed: ["1", "0.5", "2", "4", "8"],
  view: ["lab", "figure"],
  code: ["hide", "show"],
  prediction: ["hide", "show"],
} as const;
const LOOKS = [...Object.keys(CHOICES), "free"];
/** These options say what is shown, not how, and other parts of the page read them. */
const CONTENTS = ["challenge", "experiment", "baseline", "tab", "figure"];

const either = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** Whether two links differ, and only in how the page looks. */
export function differOnlyInLooks(one: Link, other: Link): boolean {
  const content = (link: Link) => {
    const options = Object.entries(link.options).filter(([name]) => CONTENTS.includes(name));
    return writeLink({ ...link, options: Object.fromEntries(options) });
  };
  return content(one) === content(other) && writeLink(one) !== writeLink(other);
}

/** Takes the options that say how the page looks, and leaves the run alone. */
export function takeLooks(state: PageState, given: Options): void {
  const looks = Object.keys({ ...state.options, ...given }).filter((n) => !CONTENTS.includes(n));
  state.set(Object.fromEntries(looks.map((name) => [name, given[name]])));
  dismiss();
}

/**
 * Applies the options. A wrong option gets its default, and is reported to the reader and to
 * `complain`.
 */
export function applyOptions(page: LabPage, complain: (text: string) => void): void {
  const { root, display, state, settings } = page;
  const { chosen, free, problems } = read(state.options, settings.names);
  const figure = state.options.figure?.trim().toLowerCase();
  page.lesson.showAlone(figure);
  if (figure !== undefined && !page.lesson.alone) {
    const { ids } = page.lesson;
    const advice = ids.length > 0 ? `Use ${either.format(ids)}.` : "This lesson has no figures.";
    problems.push(`ui.figure cannot be ${describe(figure)}. ${advice}`);
  }
  const { dataset } = document.documentElement;
  const hasNewLayout = dataset.view !== chosen.view || dataset.settings !== chosen.settings;
  Object.assign(dataset, chosen);
  const isFigure = chosen.view === "figure";
  root.classList.toggle("compact", isFigure);
  root.toggleAttribute("data-figure", isFigure);
  display.showAs(isFigure, chosen.code === "show");

  // A challenge decides for itself which settings are free.
  const pinned = chosen.settings !== "show" && state.options.challenge === undefined;
  if (pinned || hasNewLayout) settings.fold();
  settings.lock("embed", pinned ? free : undefined);

  if (problems.length === 0) return;
  warn(problems.join(" "));
  complain(problems.join(" "));
}

function read(given: Options, settings: string[]) {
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

  if (chosen.view === "figure" && tabOf(given) !== "run") {
    problems.push("ui.view=figure shows one run. Remove it, or the tab, challenge or baseline.");
    chosen.view = "lab";
  }
  if (chosen.view === "figure" && given.settings === undefined) chosen.settings = "hide";
  for (const name of ["code", "prediction"]) {
    if (chosen[name] === "hide" || chosen.view === "figure") continue;
    problems.push(`ui.${name} needs ui.view=figure. Add it.`);
    chosen[name] = "hide";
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
