/** The file that a learner gives their teacher. course/handin.py reads it. */

import { find, findAll, setAvailable, setProblem } from "../ui/dom";
import { pickWith } from "../ui/files";
import { offer, tell } from "../ui/notices";
import { save, showText } from "../ui/save";
import type { LoadHandIns } from "./answer-importer";
import { keyOf, type Progress } from "./progress";

export function mountHandIn(panel: HTMLElement, progress: Progress, load: LoadHandIns): void {
  const section = find(panel, ".hand-in");
  const name = find<HTMLInputElement>(section, "[data-name]");
  const studentId = find<HTMLInputElement>(section, "[data-student-id]");
  const complain = (message: string) => setProblem(name, find(section, "[role=alert]"), message);

  const deliver = (send: (file: string, text: string) => void) => () => {
    if (progress.answers.length === 0) return tell("There is nothing to hand in. Try a challenge.");
    if (progress.name.trim()) return send(fileName(progress.name), handIn(progress));
    complain("Type your name first.");
    name.focus();
  };
  find(section, "[data-download]").onclick = deliver(save);
  find(section, "[data-copy]").onclick = deliver((file, text) =>
    copyOrShow(file, forTextBox(text)),
  );
  pickWith(find(section, "[data-load]"), load, Infinity);
  name.oninput = () => {
    complain("");
    progress.rename(name.value);
  };
  studentId.oninput = () => progress.identify(studentId.value);
  // An embed may never show the list, under which the hand-in stands.
  const toggles = findAll(panel, "[data-hand-in]");
  for (const toggle of toggles) {
    toggle.onclick = () => {
      const isOpen = section.classList.toggle("asked-for");
      for (const each of toggles) each.setAttribute("aria-expanded", String(isOpen));
      if (isOpen) name.focus();
    };
  }
  mountClear(section, progress);

  const show = () => {
    if (name.value !== progress.name) name.value = progress.name;
    if (studentId.value !== progress.studentId) studentId.value = progress.studentId;
    find(panel, "[data-forgetful]").hidden = progress.isKept;
  };
  progress.changed.on(show);
  show();
}

function mountClear(section: HTMLElement, progress: Progress): void {
  const [clear, question] = [find(section, "[data-forget]"), find(section, ".confirm")];
  const isEmpty = () =>
    progress.answers.length + progress.drafts.size === 0 && !progress.name && !progress.studentId;
  const close = () => {
    question.hidden = true;
    clear.focus();
  };
  clear.onclick = () => {
    question.hidden = isEmpty();
    find(question, "[data-keep]").focus();
  };
  find(question, "[data-keep]").onclick = close;
  find(question, "[data-confirm]").onclick = () => {
    const undo = progress.clear();
    close();
    offer("Your name and your progress in all labs are cleared.", "Undo", () => {
      undo();
      tell("Your progress is back.");
    });
  };
  const show = () => setAvailable(clear, !isEmpty());
  progress.changed.on(show);
  show();
}

function handIn({ name, studentId, answers: entries, tries }: Progress): string {
  const labs = [...new Set(entries.map((entry) => entry.lab))];
  const answersIn = (lab: string) =>
    Object.fromEntries(
      entries.filter((e) => e.lab === lab && e.answer !== null).map((e) => [e.challenge, e.answer]),
    );
  const answers = Object.fromEntries(labs.map((lab) => [lab, answersIn(lab)]));
  const learner = { name: name.trim(), student_id: studentId.trim() };
  const checked = entries.filter((entry) => entry.standing !== "unjudged" && entry.edition);
  const editions = Object.fromEntries(checked.map((entry) => [keyOf(entry), entry.edition]));
  const file = { format: "statelab.handin", version: 1, ...learner, answers, tries, editions };
  return `${JSON.stringify(file, null, 2)}\n`;
}

/**
 * The same JSON, with escapes for all that a course system's text box might change: the signs of
 * emoticons, markup, links and formulas, runs of spaces, and characters outside ASCII.
 */
function forTextBox(json: string): string {
  const risky = /[^a-z]-|-(?![a-z])|[()<>&$/[\]{}]| (?= )|[^ -~]/g;
  const escaped = (text: string) =>
    text.replace(/[^"]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  // The outer pattern finds each string. The inner one passes over the escapes that it has.
  return json.replace(/"(?:\\.|[^"\\])*"/g, (string) =>
    string.replace(/(\\u....|\\.)|[^\\]+/g, (part, kept) => kept ?? part.replace(risky, escaped)),
  );
}

/** A whole class saves into one folder, so each file carries its learner's name. */
function fileName(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${[...["hand-in", ...words].join("-")].slice(0, 60).join("")}.json`;
}

async function copyOrShow(file: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    tell("Your hand-in is copied.", "Show as text", () => showText(file, text));
  } catch {
    showText(file, text);
  }
}
