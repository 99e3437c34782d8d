/** The frame's side of the message API. */

import { challengeIn, type Link, readLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import { applyOptions, differOnlyInLooks, takeLooks } from "./options";
import { type FromFrame, type Id, isForUs, isId, post, readRequest } from "./protocol";
import { mountQuestion } from "./question";

/** Answers the host's messages. `release` lets Python start. */
export function serveHost(page: LabPage, release: () => void): void {
  const { root, config, address, session, state, player, lesson } = page;
  const { lab } = config;
  /** The link that the host gave last, which the reader may have left since. */
  let given: Link | undefined;
  /** The replay of the run whose last step is on screen. */
  let endedReplay: string | undefined;
  const updateQuestion = mountQuestion(page);

  addEventListener("message", ({ source, data }) => {
    if (source === parent && isForUs(data)) answer(data);
  });
  root.addEventListener("statelab:challenge", (event) => {
    const { id, solved } = (event as CustomEvent<{ id: string; solved: boolean }>).detail;
    send({ type: "challenge", lab, challenge: id, solved });
  });
  state.opened.on(({ run, step, options }) => {
    applyOptions(page, complain);
    updateQuestion(step);
    given ??= { run, step, options };
    root.classList.toggle("one-challenge", challengeIn(config, given.options) !== undefined);
  });
  state.failed.on(complain);
  player.moved.on(noticeTheEnd);
  lesson.mounted.on((figure) => {
    let ended: unknown;
    figure.player.moved.on(() => {
      const scene = figure.hasEnded ? figure.scene : undefined;
      const isNews = scene && scene.run !== ended && figure === lesson.alone;
      if (isNews) send({ type: "finished", lab, verdict: scene.verdict });
      ended = scene?.run;
    });
  });
  send({ type: "ready", lab });

  async function answer(data: Record<string, unknown>): Promise<void> {
    try {
      const request = readRequest(data);
      if (request.type === "open") open(request.fragment.replace(/^#/, ""));
      else send({ ...request, replay: await replay() });
    } catch (error) {
      complain(error, isId(data.id) ? data.id : undefined);
    }
  }

  function open(fragment: string): void {
    const [before, link] = [given, address.read(fragment)];
    given = link;
    // A host that switches to its dark theme must not change the reader's run or step.
    if (before && differOnlyInLooks(before, link)) {
      takeLooks(state, link.options);
      applyOptions(page, complain);
      updateQuestion();
    } else {
      state.navigate(link);
      if (session.needsPython) release();
    }
  }

  async function replay(): Promise<string> {
    // A lesson's figure holds no replay, so the unseen lab opens the same run.
    if (lesson.alone) session.open(readLink(lesson.alone.scene.link).run).catch(complain);
    if (session.needsPython || state.tab === "compare") release();
    return (await session.arrived()).replay;
  }

  function noticeTheEnd(): void {
    const { schedule, replay, verdict } = session.scene;
    // This does not use `lastStep`, because a challenge may be showing only the start of the run.
    const ended = player.step === schedule.length ? replay : undefined;
    if (ended && ended !== endedReplay) send({ type: "finished", lab, verdict });
    endedReplay = ended;
  }
}

function complain(error: unknown, id?: Id): void {
  const message = error instanceof Error ? error.message : String(error);
  send({ type: "error", message, ...(id === undefined ? {} : { id }) });
}

function send(message: FromFrame): void {
  if (parent !== window) post(parent, message);
}
