/** workbench.html. Its address chooses a tab, and may hold a program to show. It runs nothing. */

import "../styles/site.css";
import { mountExpand } from "../lab/expand";
import { Playground } from "../playground/playground";
import { closestTarget, elementAt, find } from "../ui/dom";
import { onDropOrPaste } from "../ui/files";
import { followPreferences } from "../ui/preferences";
import { newEngine, showEngineStatus } from "../ui/python";
import { Tabs } from "../ui/tabs";
import { CodePanel } from "../workbench/code-panel";
import { Runner } from "../workbench/runner";
import "../lab/document.css";
import "../workbench/workbench.css";
import "../playground/playground.css";

const PLAYGROUND = "playground";
const CELL = "cell";

followPreferences();
const root = find(document, ".workbench");
const engine = newEngine("program.warm");
const runner = new Runner(engine);
const playground = new Playground(find(root, ".playground"), runner);
const tabs = new Tabs(find(root, "[role=tablist]"));
new CodePanel(find(root, "#free-cell"), runner, {
  key: CELL,
  name: CELL,
  ask: (code, hooks) => runner.ask("program.cell", { code }, hooks),
});

function readAddress(): void {
  const options = new URLSearchParams(location.hash.slice(1));
  if (options.has(CELL)) tabs.select(CELL);
  // The link that skips to the content leaves the tab as it is.
  else if (!elementAt(location.hash)) {
    playground.follow(options);
    tabs.select(PLAYGROUND);
  }
}

function writeAddress(): void {
  const tab = tabs.current;
  const place = tab === PLAYGROUND ? playground.place : CELL;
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
