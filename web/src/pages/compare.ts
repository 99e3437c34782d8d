/** compare.html: two places for files, and the board that shows what they hold. */

import "../styles/site.css";
import { Board } from "../compare/board";
import { goToLab, labLink } from "../compare/handover";
import type { Opened, ReplayFile, Report } from "../compare/types";
import { find, findAll, origin, readData } from "../ui/dom";
import { fromText, keepOpen, keptOpen, onDropOrPaste, onPick } from "../ui/files";
import { dismiss, warn } from "../ui/notices";
import { followPreferences } from "../ui/preferences";
import { newEngine, reportOn } from "../ui/python";
import "../compare/page.css";

/** The baseline, then the other run. */
type Files = (ReplayFile | undefined)[];

followPreferences();
const root = find(document, "main");
const engine = newEngine();
const board = new Board(find(root, ".board"), engine);
const slots = findAll(root, ".slot");
let files: Files = [undefined, undefined];
let turn: Promise<unknown> = Promise.resolve();

/** Changes go one at a time, each from what the last left. A refused one changes nothing. */
function change(next: () => Files, known?: Report): Promise<void> {
  const done = turn.then(async () => {
    const wanted = next();
    const present = wanted.filter((file) => file !== undefined);
    root.ariaBusy = "true";
    try {
      show(wanted, known ?? (present.length > 0 ? await board.ask(present) : undefined));
    } finally {
      root.ariaBusy = "false";
    }
  });
  turn = done.catch(() => {});
  return done;
}

function show(next: Files, report: Report | undefined): void {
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

function fill(slot: HTMLElement, file?: ReplayFile, opened?: Opened): void {
  slot.classList.toggle("filled", file !== undefined);
  if (!file || !opened) return;
  find(slot, ".name").textContent = file.name;
  const badge = find(slot, ".badge");
  badge.textContent = opened.status;
  badge.className = `badge ${opened.run ? "good" : "warning"}`;
  const link = find<HTMLAnchorElement>(slot, "a");
  link.hidden = opened.lab === null;
  link.href = labLink(opened);
  link.onclick = opened.run
    ? null
    : (click) => {
        click.preventDefault();
        goToLab(opened, [file]);
      };
}

function put(index: number, file: ReplayFile | undefined): Files {
  return files.map((held, place) => (place === index ? file : held));
}

/** Two files fill both places. One goes where it was put, or else where there is room. */
function receive(arrived: ReplayFile[], event: Event): Promise<void> {
  const slot = event.type === "paste" ? null : origin(event, ".slot");
  const place = () => (slot ? slots.indexOf(slot) : files[0] ? 1 : 0);
  return change(() => (arrived.length > 1 ? arrived : put(place(), arrived[0])));
}

slots.forEach((slot, index) => {
  const picker = find<HTMLInputElement>(slot, "input");
  const choose = find(slot, "[data-choose]");
  onPick(picker, receive);
  choose.onclick = () => picker.click();
  find(slot, "[data-remove]").onclick = () => {
    choose.focus();
    change(() => put(index, undefined)).catch(warn);
  };
});
onDropOrPaste(receive, "Drop a replay file to open it, or two to compare them");
find(root, "[data-swap]").onclick = () => change(() => [files[1], files[0]]).catch(warn);
find(root, "[data-example]").onclick = async () => {
  const example = readData<{ files: { name: string; text: string }[]; report: Report }>("example");
  await change(() => example.files.map(({ name, text }) => fromText(name, text)), example.report);
  find(root, "[data-control=play]").focus({ preventScroll: true });
};
reportOn(engine, root);
engine.start();
if (keptOpen().some(Boolean)) change(keptOpen).catch(warn);
