/** The Every schedule tab. It follows the settings, but starts a check only while it is on show. */

import type { ExploreData } from "../generated";
import type { LabPage } from "../lab/page";
import { closestTarget, find, findAll, readData } from "../ui/dom";
import { dismiss, tell } from "../ui/notices";
import { mountChart } from "./chart";
import { Checker } from "./checker";
import { keyOf, Section } from "./section";
import { mountTable } from "./table";
import "./explore.css";
import "./chart.css";
import "./table.css";

export function mountExplore(page: LabPage): void {
  const { config, engine, session, tabs } = page;
  const root = find(page.root, "#explore-panel");
  const { designs, decided, prebuilt } = readData<ExploreData>("explore-data");
  const checker = new Checker(engine);

  const chart = new Section(find(root, "[data-section=chart]"), "check.chart", []);
  const sections = [chart];
  mountChart(chart);
  for (const element of findAll(root, "[data-section=table]")) {
    const table = new Section(element, "check.table", decided);
    mountTable(table, session);
    sections.push(table);
  }
  for (const section of sections) {
    for (const { params, markup } of prebuilt) {
      const built = markup[section.kind];
      if (built) section.remember(params, built);
    }
    // One press turns Cancel into Check again, so a double click or a held key must count once.
    section.button.onclick = ({ detail }) => {
      if (detail > 1) return;
      if (section.state === "busy") cancel();
      else check();
    };
    section.button.onkeydown = (press) => {
      if (press.repeat && press.key === "Enter") press.preventDefault();
    };
  }

  let job = new AbortController();
  /** The settings that the sections show, or are being checked for. */
  let followed: string | undefined;
  const unfinished = () => sections.filter((section) => section.state !== "done");
  const announce = (text: string) => {
    find(root, "[role=status]").textContent = text;
  };
  const announceHeadlines = () => {
    const headlines = findAll(root, ".headline").map((line) => `${line.textContent}.`);
    announce(headlines.join(" "));
  };

  function follow(): void {
    const { params } = session.wanted;
    // A check would run the lab's own rules, and a recorded run may have followed others.
    const recorded = !session.waiting && session.scene.recorded !== null;
    find(root, "[data-declined]").hidden = !recorded;
    for (const section of sections) section.root.hidden = recorded;
    if (!recorded && keyOf(params) === followed) return;
    job.abort();
    followed = undefined;
    if (recorded) announce("");
    if (recorded || tabs.current !== "explore") return;
    // Settings that Python has yet to accept are not worth a check.
    if (session.waiting) for (const section of sections) section.turnTo(params);
    else check();
  }

  async function check(): Promise<void> {
    job.abort();
    job = new AbortController();
    const { signal } = job;
    const { params } = session.wanted;
    followed = keyOf(params);
    for (const section of sections) section.turnTo(params);
    try {
      for (const section of unfinished()) {
        const request = { lab: config.lab, params, designs };
        const markup = await checker.ask(section.kind, request, signal, (report) => {
          for (const other of unfinished()) if (other !== section) other.queue();
          section.progress(report);
          if (section === chart && "markup" in report) announceHeadlines();
        });
        section.remember(params, markup);
        section.turnTo(params);
      }
      announceHeadlines();
    } catch (error) {
      if (!signal.aborted) stop(`The check failed. ${(error as Error).message}`);
    }
  }

  function cancel(): void {
    job.abort();
    stop("You cancelled the check, so it proves nothing more.");
  }

  function stop(message: string): void {
    for (const section of unfinished()) section.stop(message);
    announce(message);
  }

  tabs.changed.on(follow);
  session.waited.on(follow);
  root.addEventListener("click", (click) => {
    const button = closestTarget(click, "[data-schedule], [data-chart]");
    if (button) openRun(page, button, chart);
  });
}

/** Loads the run that a bar or a piece of evidence names. */
function openRun({ state, player, root }: LabPage, button: HTMLElement, chart: Section): void {
  const params = JSON.parse(button.closest<HTMLElement>("[data-params]")?.dataset.params ?? "");
  const { schedule } = button.dataset;
  const run = { params, schedule: schedule ? JSON.parse(schedule) : [] };
  if (!schedule) {
    state.visit({ run });
    chart.focus();
    return;
  }
  state.visit({ run, options: { tab: "run" } }, "play");
  player.focus();
  if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  tell("This is one run of the kind that you chose.", "Return to Every schedule", () => {
    dismiss();
    state.set({ tab: "explore" });
    if (button.isConnected) button.focus();
    else chart.focus();
  });
}
