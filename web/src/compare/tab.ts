/** Replay files on a lab page: opening them, and comparing runs with a baseline. */

import type { LoadHandIns } from "../challenges/answer-importer";
import type { OpenedReplay } from "../generated";
import { DEFAULT_RUN, type Run } from "../lab/link";
import type { LabPage } from "../lab/page";
import { find } from "../ui/dom";
import { type GivenFile, onDropOrPaste, pickWith } from "../ui/files";
import { tell, warn } from "../ui/notices";
import { mountBaseline, withBaseline } from "./baseline";
import { goToLab, takeHandover } from "./handover";
import "./tab.css";

export function mountCompare(page: LabPage, loadHandIns: LoadHandIns): void {
  const { root, config, engine, state, isEmbed } = page;
  mountBaseline(page);
  let openings = 0;

  const ask = ({ name, bytes }: GivenFile) => {
    if (engine.status !== "ready") tell(`Python is starting, and will then open ${name}.`);
    return engine.ask("replay.identify", { name }, { files: [bytes] });
  };
  const belongsHere = ({ lab }: OpenedReplay) => lab === null || lab === config.lab;

  /**
   * Opens files. Of two files, the first becomes the baseline. Nothing changes unless both can be
   * used.
   */
  const open = async (files: GivenFile[]) => {
    if (files.length === 0) return;
    const opening = ++openings;
    const answers = await Promise.all(files.map(ask));
    if (opening !== openings) return;
    const replays = answers.filter((answer) => "status" in answer);
    const [first, last] = [replays[0], replays.at(-1)];
    if (!first || !last || replays.length < files.length) return loadHandIns(files);
    if (isEmbed && isFixed(page)) throw new Error(`This page fixes the run. ${USE_FULL_PAGE}`);
    if (first.lab !== last.lab) throw differentLabs(first.lab, last.lab);
    if (isEmbed && last.lab !== config.lab) {
      throw new Error(`This replay is of another lab. ${USE_FULL_PAGE}`);
    }
    if (!belongsHere(last)) return goToLab(last, files);

    const isComparing = first !== last || state.isComparing;
    const undo = state.visit({
      options: { tab: state.tab === "compare" ? "compare" : "run" },
      ...(first === last ? {} : withBaseline(runOf(first))),
      run: runOf(last),
      step: isComparing ? last.lastStep : last.step,
    });
    await page.session.settled();
    if (opening !== openings) return;
    const opened = replays.map(({ status }, index) => `${files[index]?.name} (${status})`);
    state.offerUndo(`Opened ${opened.join(" and ")} in place of your run.`, undo);
  };

  const openBaseline = async ([file]: GivenFile[]) => {
    if (!file) return;
    const answer = await ask(file);
    if ("isHandIn" in answer) throw new Error(`${file.name} is a hand-in. Choose a replay file.`);
    if (answer.lab !== config.lab) throw differentLabs(answer.lab, config.lab);
    state.visit({ ...withBaseline(runOf(answer)), step: page.player.lastStep });
  };

  pickWith(find(root, "[data-picker=replay]"), open, 2);
  pickWith(find(root, "[data-picker=baseline]"), openBaseline, 1);
  onDropOrPaste(open, "Drop a replay file to open it, or two to compare them");
  // The files open after the page has followed its link, which would otherwise replace them.
  queueMicrotask(async () => open(takeHandover()).catch(warn));
}

const USE_FULL_PAGE = "To open the file, choose Open full page.";

/** Whether an embed's author has settled which run it shows. */
function isFixed({ state, settings }: LabPage): boolean {
  return state.options.challenge !== undefined || settings.isLockedBy("embed");
}

function runOf({ run, file }: OpenedReplay): Run {
  return run ?? { ...DEFAULT_RUN, file: file ?? undefined };
}

function differentLabs(...labs: (string | null)[]): Error {
  const names = labs.map((lab) => lab ?? "one that is not here").join(" and ");
  return new Error(`These runs are of different labs, ${names}. Choose two runs of one lab.`);
}
