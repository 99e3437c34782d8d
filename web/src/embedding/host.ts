/** The frame's side of the message API. */

import type { Link } from "../lab/link";
import type { LabPage } from "../lab/page";
import type { Options } from "./options";
import { type FromFrame, type Id, post } from "./protocol";
import { isForUs, isId, readRequest } from "./requests";

export class Host {
  /** The link that the host gave last, which the reader may have left since. */
  private given?: Link;
  /** The replay of the run whose last step is on screen. */
  private ended?: string;

  constructor(
    private readonly page: LabPage,
    private readonly options: Options,
    /** Lets Python start. */
    private readonly release: () => void,
  ) {}

  start(): void {
    const { root, config, address, state, player } = this.page;
    const { lab } = config;
    addEventListener("message", ({ source, data }) => {
      if (source === parent && isForUs(data)) this.answer(data);
    });
    root.addEventListener("statelab:challenge", (event) => {
      const { id, solved } = (event as CustomEvent<{ id: string; solved: boolean }>).detail;
      this.send({ type: "challenge", lab, challenge: id, solved });
    });
    state.opened.on(({ run, step, options }) => {
      this.given ??= { run, step, options };
    });
    state.failed.on((error) => this.complain(error));
    this.options.refused.on((error) => this.complain(error));
    player.moved.on(() => this.noticeTheEnd());
    this.send({ type: "ready", lab });
    address.start();
  }

  private async answer(data: Record<string, unknown>): Promise<void> {
    try {
      const request = readRequest(data);
      if (request.type === "open") this.open(request.fragment.replace(/^#/, ""));
      else this.send({ ...request, replay: await this.replay() });
    } catch (error) {
      this.complain(error, isId(data.id) ? data.id : undefined);
    }
  }

  private open(fragment: string): void {
    const [before, link] = [this.given, this.page.address.read(fragment)];
    this.given = link;
    // A host that switches to its dark theme must not cost the reader their place.
    if (before && this.options.isAllThatDiffers(before, link)) this.options.change(link.options);
    else {
      this.page.state.replace(link);
      if (this.page.session.waiting) this.release();
    }
  }

  private async replay(): Promise<string> {
    const { session } = this.page;
    if (session.waiting || this.page.state.tab === "compare") this.release();
    return (await session.arrived()).replay;
  }

  private noticeTheEnd(): void {
    const { config, session, player } = this.page;
    const { schedule, replay, verdict } = session.scene;
    // Not `lastStep`: a challenge may be showing only the start of the run.
    const ended = player.step === schedule.length ? replay : undefined;
    if (ended && ended !== this.ended) this.send({ type: "finished", lab: config.lab, verdict });
    this.ended = ended;
  }

  private complain(error: unknown, id?: Id): void {
    const message = error instanceof Error ? error.message : String(error);
    this.send({ type: "error", message, ...(id === undefined ? {} : { id }) });
  }

  private send(message: FromFrame): void {
    if (parent !== window) post(parent, message);
  }
}
