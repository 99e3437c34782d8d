/** The learner's work in an editor: kept as it is typed, downloaded, reset and brought back. */

import { find, setAvailable } from "../ui/dom";
import { save } from "../ui/save";
import { parseObject, Store } from "../ui/storage";
import type { Editor } from "./editor";

const PREFIX = "statelab.workbench.v1.";

export class Draft {
  private readonly store = new Store(PREFIX);
  private readonly name: string;
  private readonly starter: string;
  private readonly reset: HTMLElement;
  private readonly restore: HTMLElement;
  /** What the last reset replaced. */
  private replaced?: string;
  private loading = false;
  /** Whether leaving the page would lose work. */
  private atRisk = false;

  /** `name` is its place in storage, and `file` what it is downloaded as. */
  constructor(
    private readonly root: HTMLElement,
    private readonly editor: Editor,
    { name, file }: { name: string; file: string },
  ) {
    this.name = name;
    this.starter = editor.code;
    this.reset = find(root, "[data-reset]");
    this.restore = find(root, "[data-restore]");
    this.load();
    this.showButtons();
    // Without this, a tab left open would overwrite what was written in another.
    addEventListener("storage", ({ key }) => key === PREFIX + name && this.load());
    editor.changed.on(() => this.loading || this.keep());

    this.reset.onclick = () => editor.code !== this.starter && this.exchangeFor(this.starter);
    this.restore.onclick = () => {
      this.exchangeFor(this.replaced ?? this.starter);
      if (this.restore.hidden) this.reset.focus();
    };
    find(root, "[data-download]").onclick = () => {
      save(file, editor.code);
      this.atRisk = false;
    };
    addEventListener("beforeunload", (event) => this.atRisk && event.preventDefault());
  }

  /** What was in the editor is set aside, so neither button can lose the work in it. */
  private exchangeFor(code: string): void {
    this.replaced = this.editor.code === this.starter ? undefined : this.editor.code;
    this.editor.code = code;
    this.keep();
  }

  private load(): void {
    const { code, replaced } = parseObject(this.store.read().get(this.name));
    if (typeof code !== "string") return;
    this.loading = true;
    this.editor.code = code;
    this.loading = false;
    this.replaced = typeof replaced === "string" ? replaced : undefined;
    this.showButtons();
  }

  private keep(): void {
    const { code } = this.editor;
    const kept = this.store.write(this.name, JSON.stringify({ code, replaced: this.replaced }));
    this.atRisk = !kept && code !== this.starter;
    find(this.root, "[data-unsaved]").hidden = kept;
    this.showButtons();
  }

  private showButtons(): void {
    setAvailable(this.reset, this.editor.code !== this.starter);
    this.restore.hidden = this.replaced === undefined;
  }
}
