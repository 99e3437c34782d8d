/** Puts a lab page together. Each tool is a function that is handed the `LabPage`. */

import { mountAnswerImport } from "../challenges/answer-importer";
import { mountChallenges } from "../challenges/tab";
import { mountCompare } from "../compare/tab";
import { mountExplore } from "../explore/tab";
import { closestTarget, find, setText } from "../ui/dom";
import { showEngineStatus } from "../ui/python";
import { mountExpand } from "./expand";
import { mountExperiments } from "./experiments";
import { mountLearn } from "./learn";
import { type LabPage, newLabPage } from "./page";
import { mountReaderForm } from "./reader-form";
import { mountShare } from "./share";
import "./lab.css";
import "./settings.css";
import "./document.css";
import "./print.css";

/** The caller starts the engine if it wants to, and then calls `address.start()`. */
export function mountLab({ isEmbed }: { isEmbed: boolean }): LabPage {
  const page = newLabPage(isEmbed);
  mountReaderForm(page);
  showEngineStatus(page.engine, page.root);
  keepAttributesCurrent(page);
  mountExpand(page.root, () => page.settings.fold());
  keepPlaybackInView(page);
  mountShare(page);
  mountExperiments(page);
  mountLearn(page);
  const loadHandIns = mountAnswerImport(page);
  mountCompare(page, loadHandIns);
  mountExplore(page);
  mountChallenges(page, loadHandIns);
  // This comes last, because an open challenge must handle a change of tab first.
  followTabs(page);
  return page;
}

function followTabs({ state, tabs }: LabPage): void {
  tabs.picked.on((tab) => state.set({ tab }));
  state.changed.on(() => tabs.names.includes(state.tab) && tabs.select(state.tab));
  state.opened.on(() => {
    const { tab } = state;
    if (tabs.names.includes(tab)) return;
    state.set({ tab: "run", challenge: undefined });
    state.fail(`This page has no tab “${tab.slice(0, 40)}”. It has ${tabs.names.join(", ")}.`);
  });
}

/** Keeps the root's attributes up to date, for style sheets, tests and host pages. */
function keepAttributesCurrent({ root, engine, player, session }: LabPage): void {
  const recorded = find(root, ".recorded");
  const update = () => {
    // "ready" promises that the run which the reader asked for while waiting is on screen.
    const catchingUp = engine.status === "ready" && session.waiting;
    if (!catchingUp) root.dataset.engine = engine.status;
    root.dataset.step = String(player.step);
    root.dataset.verdict = session.scene.verdict;
    root.classList.toggle("waiting", session.waiting);
    root.classList.toggle("needs-python", session.needsPython);
    player.root.ariaBusy = String(session.waiting && engine.status !== "failed");
    recorded.hidden = !session.scene.recorded;
    setText(recorded, session.scene.recorded ?? "");
  };
  engine.changed.on(update);
  session.waited.on(update);
  player.moved.on(update);
  update();
}

/** Where the settings stand above the picture, a changed setting must not play out of sight. */
function keepPlaybackInView({ root, player, session, settings: { form } }: LabPage): void {
  const screen = find(player.root, ".screen");
  // A run that a link or a host page asked for does not scroll the page.
  let changed = false;
  for (const type of ["input", "click"]) {
    const note = (event: Event) => {
      changed ||= closestTarget(event, "input, button") !== null;
    };
    form.addEventListener(type, note, true);
  }

  session.loaded.on(() => {
    const plays = changed && player.playing && !root.matches(".few-settings");
    changed = false;
    if (plays) queueMicrotask(bringIntoView); // By then the player has fitted its picture.
  });

  function bringIntoView(): void {
    const { top, bottom } = screen.getBoundingClientRect();
    if (top <= Math.max(0, form.getBoundingClientRect().bottom)) return;
    // The page must not scroll away from a reader who is typing or has a challenge to check.
    const busy = form.querySelector(":focus-visible") || root.matches(".challenging");
    if (!busy) screen.scrollIntoView({ block: "nearest", behavior: "smooth" });
    else if (bottom > innerHeight) player.pause();
  }
}
