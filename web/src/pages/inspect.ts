/** inspect.html: the ways that a trace arrives, and what is said when one cannot be opened. */

import "../styles/site.css";
import { linkToLab } from "../compare/handover";
import type { InspectedSample, Overview } from "../generated";
import { Trace } from "../inspect/trace";
import { Viewer } from "../inspect/viewer";
import { find, findAll, make, readData } from "../ui/dom";
import { fromText, type GivenFile, keepOpen, keptOpen, onDropOrPaste, pickWith } from "../ui/files";
import { dismiss, tell } from "../ui/notices";
import { followPreferences } from "../ui/preferences";
import { newEngine, showEngineStatus } from "../ui/python";
import "../inspect/page.css";
import "../inspect/viewer.css";

followPreferences();
const root = find(document, "main");
const engine = newEngine();
const viewer = new Viewer(find(root, ".viewer"));
const refusal = find(root, ".refusal");
const reading = find(root, ".reading");
/** The file that is being read. Only the latest may show. */
let awaited: Trace | undefined;

function waitFor(trace: Trace | undefined): void {
  awaited = trace;
  refusal.replaceChildren();
  reading.textContent = trace ? `Reading ${trace.file.name}…` : "";
}

function show(trace: Trace, overview: Overview): void {
  waitFor(undefined);
  dismiss();
  keepOpen([trace.file]);
  root.classList.add("has-trace");
  viewer.open(trace, overview);
  scrollTo(0, 0);
}

/** Reports why a file was refused. The trace on screen stays there. */
function refuse(reason: string, ...ways: HTMLElement[]): void {
  waitFor(undefined);
  refusal.append(make("div", { className: "callout" }, make("p", {}, reason), ...ways));
  scrollTo(0, 0);
}

function pointToItsPage({ file }: Trace, lab: string | null): void {
  const label = lab ? "Open it in its lab" : "Go to Compare";
  const link = make("a", { className: "button", href: "compare.html" }, label);
  if (lab) linkToLab(link, { lab, run: null }, file);
  refuse(
    `Cannot inspect ${file.name}. It is a statelab replay file, not a framework's trace.`,
    link,
  );
}

async function open(trace: Trace): Promise<void> {
  waitFor(trace);
  try {
    const opened = await trace.ask("trace.read", {});
    if (awaited !== trace) return;
    if ("replayOf" in opened) pointToItsPage(trace, opened.replayOf);
    else show(trace, opened);
  } catch (error) {
    if (awaited !== trace) return;
    const { name } = trace.file;
    if (engine.status === "failed") reading.textContent = `${name} will open once Python starts.`;
    else refuse(`Cannot inspect ${name}. ${(error as Error).message}`);
  }
}

async function receive(files: GivenFile[]): Promise<void> {
  const [file] = files;
  if (file && files.length === 1) await open(new Trace(engine, file));
  else refuse(`That is ${files.length} files. Give them one at a time.`);
}

async function paste(): Promise<void> {
  try {
    await receive([fromText("the pasted text", await navigator.clipboard.readText())]);
  } catch {
    tell("The browser kept the clipboard from this page. Press Ctrl+V, or ⌘V on a Mac.");
  }
}

onDropOrPaste(receive, "Drop a trace to inspect it");
for (const button of findAll(root, "[data-choose]")) pickWith(button, receive, 1);
find(root, "[data-paste]").onclick = paste;
findAll(root, ".samples button").forEach((button, index) => {
  button.onclick = () => {
    const sample = readData<InspectedSample[]>("samples")[index];
    if (sample) show(new Trace(engine, fromText(sample.name, sample.text)), sample.overview);
  };
});
showEngineStatus(engine, root);
find(root, ".engine-failure button").addEventListener("click", () => {
  if (awaited) open(awaited);
  else viewer.windows.loadNearby();
});
engine.start();
const [kept] = keptOpen();
if (kept) open(new Trace(engine, kept));
