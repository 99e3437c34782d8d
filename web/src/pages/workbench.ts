/** workbench.html. Its address chooses a tab, and nothing else. */

import "../styles/site.css";
import { find, findAll } from "../ui/dom";
import { tell } from "../ui/notices";
import { followPreferences } from "../ui/preferences";
import { newEngine, showEngineStatus } from "../ui/python";
import { Tabs } from "../ui/tabs";
import { CodePanel } from "../workbench/code-panel";
import { FailingRun } from "../workbench/failing-run";
import { Runner } from "../workbench/runner";
import "../lab/document.css";
import "../workbench/workbench.css";

const CELL = "cell";
const LAB = "lab-";

followPreferences();
const root = find(document, ".workbench");
const engine = newEngine({ kind: "exercise" });
const runner = new Runner(engine);
const failing = new FailingRun(find(root, ".failing"));
const tabs = new Tabs(find(root, "[role=tablist]"));
const codePanels = new Map<string, CodePanel>();
const showRun = () => failing.show(codePanels.get(tabs.current)?.result?.run);

for (const panel of findAll(root, "[role=tabpanel]")) {
  const lab = panel.dataset.exercise;
  const codePanel = new CodePanel(find(panel, ".code-panel"), lab, runner, () => failing.visit());
  codePanel.finished.on(() => !panel.hidden && showRun());
  codePanels.set(lab ? LAB + lab : CELL, codePanel);
}

const follow = () => {
  const options = new URLSearchParams(location.hash.slice(1));
  const lab = options.get("lab")?.trim().toLowerCase();
  if (lab && codePanels.has(LAB + lab)) tabs.select(LAB + lab);
  else if (lab) tell(`There is no exercise for “${lab.slice(0, 60)}”. Choose one of the tabs.`);
  else if (options.has(CELL)) tabs.select(CELL);
};
follow();
addEventListener("hashchange", follow);
tabs.changed.on((tab) => {
  const place = tab === CELL ? CELL : `lab=${encodeURIComponent(tab.slice(LAB.length))}`;
  const options = location.hash.split(/[#&]/).filter((pair) => pair.startsWith("ui."));
  history.replaceState(null, "", `#${[place, ...options].join("&")}`);
  showRun();
});

showEngineStatus(engine, root);
engine.start();
