/** The playground, at workbench.html. Its address may hold a program to show, and runs nothing. */

import "../styles/site.css";
import { Runner } from "../code/runner";
import { mountExpand } from "../lab/expand";
import { Playground } from "../playground/playground";
import { find } from "../ui/dom";
import { onDropOrPaste } from "../ui/files";
import { followPreferences } from "../ui/preferences";
import { showEngineStatus } from "../ui/python";
import "../playground/playground.css";

followPreferences();
const root = find(document, ".playground");
const runner = new Runner("program.warm");
const playground = new Playground(root, runner);
onDropOrPaste(
  (files) => playground.openFiles(files),
  "Drop a program or a replay file to open it in the playground",
);
mountExpand(root);
showEngineStatus(runner.engine, root);
runner.engine.start();
