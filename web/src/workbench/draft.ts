/** The learner's work in an editor: kept as it is typed, downloaded, reset and brought back. */

import { find, setAvailable } from "../ui/dom";
import { save } from "../ui/save";
import { parseObject, Store } from "../ui/storage";
import type { Editor } from "./editor";

const PREFIX = "statelab.workbench.v1.";

/** Without a `lab`, this is the free cell's. */
export function keepDraft(root: HTMLElement, editor: Editor, lab?: string): void {
  const [name, file] = lab ? [`lab.${lab}`, `${lab}_policy.py`] : ["cell", "cell.py"];
  const store = new Store(PREFIX);
  const starter = editor.code;
  const [reset, restore] = [find(root, "[data-reset]"), find(root, "[data-restore]")];
  /** What the last reset replaced. */
  let replaced: string | undefined;
  let loading = false;
  /** Whether leaving the page would lose work. */
  let atRisk = false;

  load();
  // Without this, a tab left open would overwrite what was written in another.
  addEventListener("storage", ({ key }) => key === PREFIX + name && load());
  addEventListener("beforeunload", (event) => atRisk && event.preventDefault());
  editor.changed.on(() => loading || keep());
  reset.onclick = () => editor.code !== starter && exchangeFor(starter);
  restore.onclick = () => {
    exchangeFor(replaced ?? starter);
    if (restore.hidden) reset.focus();
  };
  find(root, "[data-download]").onclick = () => {
    save(file, editor.code);
    atRisk = false;
  };

  /** What was in the editor is set aside, so neither button can lose the work in it. */
  function exchangeFor(code: string): void {
    replaced = editor.code === starter ? undefined : editor.code;
    editor.code = code;
    keep();
  }

  function load(): void {
    const stored = parseObject(store.read().get(name));
    if (typeof stored.code === "string") {
      loading = true;
      editor.code = stored.code;
      loading = false;
      replaced = typeof stored.replaced === "string" ? stored.replaced : undefined;
    }
    showButtons();
  }

  function keep(): void {
    const kept = store.write(name, JSON.stringify({ code: editor.code, replaced }));
    atRisk = !kept && editor.code !== starter;
    find(root, "[data-unsaved]").hidden = kept;
    showButtons();
  }

  function showButtons(): void {
    setAvailable(reset, editor.code !== starter);
    restore.hidden = replaced === undefined;
  }
}
