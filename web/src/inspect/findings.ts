/** The list of findings. It shows a page of them, and follows the player. */

import type { FindingsPage, Overview } from "../generated";
import type { Player } from "../player/player";
import { closestTarget, find, findAll, setAvailable } from "../ui/dom";
import { warn } from "../ui/notices";
import type { Trace } from "./trace";

export class Findings {
  private trace?: Trace;
  /** The player's position for each finding, in order. */
  private marks: number[] = [];
  private page: FindingsPage = { first: 0, count: 0, markup: "" };
  private position = -1;
  private request = 0;
  private loading?: Promise<void>;
  private readonly list: HTMLElement;

  constructor(
    private readonly root: HTMLElement,
    private readonly player: Player,
  ) {
    this.list = find(root, ".listed");
    this.list.onclick = (click) => {
      const finding = closestTarget(click, "button") && closestTarget(click, ".finding");
      if (finding) this.goTo(Number(finding.dataset.position));
    };
    this.button("earlier").onclick = () => this.goTo(this.earlier);
    this.button("later").onclick = () => this.goTo(this.later);
    this.button("previous").onclick = () => this.loadPageOf(this.page.first - 1);
    this.button("following").onclick = () => this.loadPageOf(this.page.first + this.page.count);
    player.moved.on(() => {
      if (player.step !== this.position) this.follow();
    });
  }

  load(trace: Trace, { marks, findings }: Overview): void {
    this.trace = trace;
    this.marks = marks;
    this.request++;
    find(this.root, ".jumps").hidden = marks[0] === marks.at(-1);
    this.show(findings);
  }

  private get earlier(): number | undefined {
    return this.marks.filter((mark) => mark < this.player.step).at(-1);
  }

  private get later(): number | undefined {
    return this.marks.find((mark) => mark > this.player.step);
  }

  private goTo(position: number | undefined): void {
    if (position === undefined) return;
    this.player.seek(position);
    find(this.player.root, ".screen").scrollIntoView({ block: "nearest" });
  }

  private follow(): void {
    const index = this.marks.indexOf(this.player.step);
    if (!this.highlight() && index >= 0) this.loadPageOf(index);
  }

  /** Shows the page that holds a finding. Of the pages asked for at once, only the last counts. */
  private async loadPageOf(index: number): Promise<void> {
    if (!(index in this.marks)) return;
    const request = ++this.request;
    await this.loading;
    if (request !== this.request) return;
    this.loading = this.trace?.ask("trace.findings", { index }).then((page) => {
      if (request === this.request) this.show(page);
    }, warn);
  }

  private show(page: FindingsPage): void {
    const [last, all] = [page.first + page.count, this.marks.length];
    const [from, to, total] = [page.first + 1, last, all].map((n) => n.toLocaleString("en-GB"));
    this.page = page;
    this.list.innerHTML = page.markup;
    this.list.scrollTop = 0;
    find(this.root, ".pager").hidden = page.count === all;
    find(this.root, ".pager p").textContent = `${from} to ${to} of ${total}`;
    setAvailable(this.button("previous"), page.first > 0);
    setAvailable(this.button("following"), last < all);
    this.highlight();
  }

  /** Marks the findings of the player's step, and says whether this page has any. */
  private highlight(): boolean {
    this.position = this.player.step;
    setAvailable(this.button("earlier"), this.earlier !== undefined);
    setAvailable(this.button("later"), this.later !== undefined);
    for (const item of findAll(this.list, ".finding")) {
      item.ariaCurrent = Number(item.dataset.position) === this.position ? "step" : null;
    }
    const current = this.list.querySelector<HTMLElement>("[aria-current]");
    if (current && !this.list.contains(document.activeElement)) {
      this.list.scrollTop = current.offsetTop;
    }
    return current !== null;
  }

  private button(name: string): HTMLElement {
    return find(this.root, `[data-go=${name}]`);
  }
}
