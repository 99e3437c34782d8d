/** How a program comes into the editor: from the menu, a link or a file. None of them runs it. */

import { elementAt, find, make, setAvailable } from "../ui/dom";
import { tell, warn } from "../ui/notices";
import { save } from "../ui/save";
import { type Draft, EXAMPLES, MAIN, STARTERS, type Work } from "./draft";

export class Programs {
  private readonly menu: HTMLSelectElement;
  /** The note that a program came from somewhere else. */
  private readonly foreign: HTMLElement;

  constructor(
    private readonly root: HTMLElement,
    private readonly draft: Draft,
  ) {
    this.menu = find(root, ".programs select");
    this.foreign = find(root, "[data-foreign]");
    const [reset, restore] = [find(root, "[data-reset]"), find(root, "[data-restore]")];
    this.menu.onchange = () => this.choose(this.menu.value);
    reset.onclick = () => draft.open(draft.work.name, draft.work.original);
    restore.onclick = () => {
      draft.bringBack(0);
      if (restore.hidden) reset.focus();
    };
    find(root, "[data-download]").onclick = () => {
      save(`${draft.work.name}.py`, draft.work.code);
      draft.isAtRisk = false;
    };
    addEventListener("beforeunload", (event) => draft.isAtRisk && event.preventDefault());
    addEventListener("hashchange", () => this.readAddress());
    draft.exchanged.on(() => this.trust());
    this.readAddress();
    draft.changed.on(() => {
      this.show();
      // Opening a link may take two changes, and its address must outlast the first.
      queueMicrotask(() => this.writeAddress());
    });
    this.show();
  }

  /** Shows a program. `source` says where it came from, if that is not this site. */
  receive(name: string, code: string, source?: string): void {
    const { draft, foreign } = this;
    draft.turnTo(MAIN);
    if (draft.open(downloadName(name), code)) {
      tell("Your own code is set aside. “Bring back my code” returns it.");
    }
    foreign.hidden = !source || draft.work.code !== draft.work.original;
    foreign.textContent = `This program comes from ${source}, and has not been run. Read it first.`;
  }

  /** Takes away the note that the program has not been run. */
  trust(): void {
    this.foreign.hidden = true;
  }

  private readAddress(): void {
    // The link that skips to the content leaves the program as it is.
    if (elementAt(location.hash)) return;
    const options = new URLSearchParams(location.hash.slice(1));
    const [code, lab, wanted] = ["program", "lab", "example"].map((name) => options.get(name));
    const labKey = `lab.${lab?.trim().toLowerCase()}`;
    const example = EXAMPLES.find(({ name }) => name === downloadName(wanted?.toLowerCase() ?? ""));
    if (STARTERS.has(labKey)) this.draft.turnTo(labKey);
    else if (lab) tell(`This site has no lab “${lab.slice(0, 60)}”. Use the menu.`);
    else if (options.has("cell")) this.draft.turnTo("cell");
    else if (code?.trim()) this.receive(options.get("name") ?? "", code, "a link");
    else if (options.has("program")) warn("This link holds no program. It may be cut short.");
    else if (example) this.receive(example.name, example.code);
    else if (wanted) tell(`There is no example “${wanted.slice(0, 60)}”. Use the menu.`);
    else this.draft.turnTo(MAIN);
  }

  /** The address names a program only while the editor holds exactly that program. */
  private writeAddress(): void {
    const { key, work } = this.draft;
    const fragment = fragmentOf(work);
    const isLinked = new URLSearchParams(location.hash.slice(1)).get("program") === work.code;
    const isNamed = key === MAIN && (isLinked || fragment.startsWith("example="));
    const place = isNamed ? fragment : key.replace("lab.", "lab=");
    const options = location.hash.split(/[#&]/).filter((pair) => pair.startsWith("ui."));
    const hash = `#${[place, ...options].join("&")}`;
    if (hash !== location.hash) history.replaceState(history.state, "", hash);
  }

  private choose(value: string): void {
    const [kind, which = ""] = value.split(":");
    const example = EXAMPLES.find(({ name }) => name === value);
    if (example) this.receive(example.name, example.code);
    else if (kind === "aside") this.draft.bringBack(Number(which));
    else if (kind === "record") this.draft.turnTo(which);
  }

  private show(): void {
    const { root, menu } = this;
    const { key, work, aside, elsewhere, isAtRisk } = this.draft;
    const isEdited = work.code !== work.original;
    const example = EXAMPLES.find(({ code }) => code === work.code);
    const option = (value: string, label: string) => make("option", { value }, label);
    const yours = find(menu, "optgroup");
    yours.replaceChildren(
      ...(example ? [] : [option("", `${work.name}.py${isEdited ? ", edited" : ""}`)]),
      ...aside.map(({ name }, n) => option(`aside:${n}`, `Set aside ${n + 1}: ${name}.py`)),
      ...elsewhere.map(([other, { name }]) => option(`record:${other}`, `Saved: ${name}.py`)),
    );
    yours.hidden = !yours.hasChildNodes();
    menu.value = example?.name ?? "";
    setAvailable(find(root, "[data-reset]"), isEdited);
    find(root, "[data-restore]").hidden = aside.length === 0;
    find(root, "[data-unsaved]").hidden = !isAtRisk;
    // Earlier releases had an exercise for some labs, and saved its function under this name.
    const challenge = isEdited && work.name.endsWith("_policy") && STARTERS.get(key)?.challenge;
    find(root, "[data-exercise]").hidden = !challenge;
    if (challenge) find<HTMLAnchorElement>(root, "[data-exercise] a").href = challenge;
  }
}

/** The fragment that opens a program. statelab/programs/listing.py writes the same. */
export function fragmentOf({ name, code }: Work): string {
  const example = EXAMPLES.find((other) => other.code === code);
  const fields = new URLSearchParams(example ? { example: example.name } : { name, program: code });
  // Chat programs take a star for emphasis.
  return String(fields).replaceAll("*", "%2A");
}

/** A name from a link or a file, made fit to name a download. */
function downloadName(given: string): string {
  const stem = given.replace(/(\.(py|json|txt))+$/i, "");
  return stem.replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 60) || "program";
}
