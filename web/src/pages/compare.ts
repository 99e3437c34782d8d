/** compare.html: two places for files, and the board that shows what they hold. */

import "../styles/site.css";
import { ComparisonBoard } from "../compare/board";
import { linkToLab, takeHandover } from "../compare/handover";
import type { Compared, ComparisonExample, Opened } from "../generated";
import { closestTarget, find, findAll, readData } from "../ui/dom";
import { fromText, type GivenFile, keepOpen, keptOpen, onDropOrPaste, pickWith } from "../ui/files";
import { dismiss, warn } from "../ui/notices";
import { followPreferences } from "../ui/preferences";
import { newEngine, showEngineStatus } from "../ui/python";
import { Queue } from "../ui/queue";
import "../compare/page.css";

/** The baseline, then the other run. */
type Files = (GivenFile | undefined)[];

followPreferences();
const root = find(document, "main");
const engine = newEngine();
const board = new ComparisonBoard(find(root, ".board"));
const slots = findAll(root, ".slot");
let files: Files = [undefined, undefined];
const changes = new Queue();

/** Changes go one at a time, each from what the last left. A refused one changes nothing. */
function change(next: () => Files, known?: Compared): Promise<void> {
  return changes.add(async () => {
    const wanted = next();
    root.ariaBusy = "true";
    try {
      show(wanted, known ?? (await compare(wanted)));
    } finally {
      root.ariaBusy = "false";
    }
  });
}

function compare(wanted: Files): Promise<Compared> | undefined {
  const present = wanted.filter((file) => file !== undefined);
  if (present.length === 0) return undefined;
  const body = { sources: present.map(({ name }) => name), otherName: board.otherName };
  return engine.ask("replay.compare", body, { files: present.map(({ bytes }) => bytes) });
}

function show(next: Files, report: Compared | undefined): void {
  files = next;
  keepOpen(files);
  dismiss();
  const sides = [...(report?.sides ?? [])];
  slots.forEach((slot, index) => {
    const file = files[index];
    fill(slot, file, file && sides.shift());
  });
  const names = files.flatMap((file) => (file ? [file.name] : []));
  root.dataset.files = String(names.length);
  if (report) board.show(report, names);
  else board.hide();
}

function fill(slot: HTMLElement, file?: GivenFile, opened?: Opened): void {
  slot.classList.toggle("filled", file !== undefined);
  if (!file || !opened) return;
  find(slot, ".name").textContent = file.name;
  const badge = find(slot, ".badge");
  badge.textContent = opened.status;
  badge.className = `badge ${opened.run ? "good" : "warning"}`;
  const link = find<HTMLAnchorElement>(slot, "a");
  link.hidden = opened.lab === null;
  linkToLab(link, opened, file);
}

function put(index: number, file: GivenFile | undefined): Files {
  return files.map((held, place) => (place === index ? file : held));
}

/**
 * Two files fill both places. A single file goes where it was dropped, or else to an empty place.
 */
function receive(arrived: GivenFile[], event: Event): Promise<void> {
  const slot = event.type === "paste" ? null : closestTarget(event, ".slot");
  const place = () => (slot ? slots.indexOf(slot) : files[0] ? 1 : 0);
  return change(() => (arrived.length > 1 ? arrived : put(place(), arrived[0])));
}

slots.forEach((slot, index) => {
  const choose = find(slot, "[data-choose]");
  pickWith(choose, receive, 2);
  find(slot, "[data-remove]").onclick = () => {
    choose.focus();
    change(() => put(index, undefined)).catch(warn);
  };
});
onDropOrPaste(receive, "Drop a replay file to open it, or two to compare them");
find(root, "[data-swap]").onclick = () => change(() => [files[1], files[0]]).catch(warn);
find(root, "[data-example]").onclick = async () => {
  const example = readData<ComparisonExample>("example");
  await change(() => example.files.map(({ name, text }) => fromText(name, text)), example.report);
  find(root, "[data-control=play]").focus({ preventScroll: true });
};
showEngineStatus(engine, root);
engine.start();
const handed = takeHandover();
if (handed.length > 0) keepOpen(handed);
if (keptOpen().some(Boolean)) change(keptOpen).catch(warn);
