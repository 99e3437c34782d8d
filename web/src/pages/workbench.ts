/** workbench.html. Its address chooses a tab, and may hold a program to show. It runs nothing. */

import "../styles/site.css";
import { mountExpand } from "../lab/expand";
import { Playground } from "../playground/playground";
import { closestTarget, elementAt, find, findAll } from "../ui/dom";
import { onDropOrPaste } from "../ui/files";
import { tell } from "../ui/notices";
import { followPreferences } from "../ui/preferences";
import { newEngine, showEngineStatus } from "../ui/python";
import { Tabs } from "../ui/tabs";
import { CodePanel } from "../workbench/code-panel";
import { FailingRun } from "../workbench/failing-run";
import { Runner } from "../workbench/runner";
import "../lab/document.css";
import "../workbench/workbench.css";
import "../playground/playground.css";

const PLAYGROUND = "playground";
const CELL = "cell";
const LAB = "lab-";

followPreferences();
const root = find(document, ".workbench");
const engine = newEngine({ kind: "program.check" });
const runner = new Runner(engine);
const playground = new Playground(find(root, ".playground"), runner);
const failing = new FailingRun(find(root, ".failing"));
const tabs = new Tabs(find(root, "[role=tablist]"));
const codePanels = new Map<string, CodePanel>();
const showRun = () => failing.show(codePanels.get(tabs.current)?.result?.run);

for (const panel of findAll(root, "[role=tabpanel]:not(.playground)")) {
  const lab = panel.dataset.exercise;
  const codePanel = new CodePanel(panel, runner, {
    key: lab ? `lab.${lab}` : CELL,
    name: lab ? `${lab}_policy` : CELL,
    ask: (code, hooks) =>
      lab ? runner.ask("exercise", { lab, code }, hooks) : runner.ask("cell", { code }, hooks),
    watch: () => failing.visit(),
  });
  codePanel.finished.on(() => !panel.hidden && showRun());
  codePanels.set(lab ? LAB + lab : CELL, codePanel);
}

function readAddress(): void {
  const options = new URLSearchParams(location.hash.slice(1));
  const lab = options.get("lab")?.trim().toLowerCase();
  if (lab && codePanels.has(LAB + lab)) tabs.select(LAB + lab);
  else if (lab) tell(`There is no exercise for “${lab.slice(0, 60)}”. Choose one of the tabs.`);
  else if (options.has(CELL)) tabs.select(CELL);
  // The link that skips to the content leaves the tab as it is.
  else if (!elementAt(location.hash)) {
    playground.follow(options);
    tabs.select(PLAYGROUND);
  }
}

function writeAddress(): void {
  const tab = tabs.current;
  const lab = `lab=${encodeURIComponent(tab.slice(LAB.length))}`;
  const place = tab === PLAYGROUND ? playground.place : tab === CELL ? CELL : lab;
  const options = location.hash.split(/[#&]/).filter((pair) => pair.startsWith("ui."));
  const hash = `#${[place, ...options].join("&")}`;
  if (hash !== location.hash) history.replaceState(history.state, "", hash);
}

readAddress();
playground.reopen();
addEventListener("hashchange", readAddress);
playground.panel.draft.changed.on(() => tabs.current === PLAYGROUND && writeAddress());
tabs.changed.on(() => {
  writeAddress();
  playground.watched.pause();
  showRun();
});
onDropOrPaste(async (files, event) => {
  const [isInEditor, isShowing] = [closestTarget(event, ".editor"), tabs.current === PLAYGROUND];
  if (event.type === "paste" ? isInEditor || !isShowing : isInEditor && !isShowing) return;
  tabs.select(PLAYGROUND);
  await playground.openFiles(files);
}, "Drop a program or a replay file to open it in the playground");

mountExpand(root);
showEngineStatus(engine, root);
engine.start();
