/** The ways that a program comes and goes: the menu, and links. None of them runs it. */

import type { ExampleProgram } from "../generated";
import { find, make, readData } from "../ui/dom";
import { mountMenu } from "../ui/menu";
import { copy } from "../ui/save";
import type { Draft, Work } from "../workbench/draft";

/** Some mail and chat programs cut a longer link. */
const LONG_LINK = 4000;

export const EXAMPLES = readData<ExampleProgram[]>("examples");

export function exampleWith(code: string): ExampleProgram | undefined {
  return EXAMPLES.find((example) => example.code === code);
}

/** The fragment that opens a program. statelab/programs/link.py writes the same. */
export function fragmentOf({ name, code }: Work): string {
  const example = exampleWith(code);
  const fields = new URLSearchParams(example ? { example: example.name } : { name, program: code });
  // Chat programs take a star for emphasis.
  return String(fields).replaceAll("*", "%2A");
}

/** A name from a link or a file, fit to name a download. */
export function programName(given: string): string {
  const stem = given.replace(/(\.(py|json|txt))+$/i, "");
  return stem.replace(/[^\p{L}\p{N}_-]+/gu, "_").slice(0, 60) || "program";
}

export function mountPicker(select: HTMLSelectElement, draft: Draft): void {
  const yours = find(select, "optgroup");
  const show = () => {
    const { name, code, original } = draft.work;
    const example = exampleWith(code);
    const label = `${name}.py${code === original ? "" : ", edited"}`;
    const aside = draft.aside.map((work, index) =>
      make("option", { value: String(index) }, `Set aside ${index + 1}: ${work.name}.py`),
    );
    yours.replaceChildren(...(example ? [] : [make("option", { value: "" }, label)]), ...aside);
    yours.hidden = !yours.hasChildNodes();
    select.value = example?.name ?? "";
  };
  select.onchange = () => {
    const example = EXAMPLES.find(({ name }) => name === select.value);
    if (example) draft.open(example.name, example.code);
    else if (select.value) draft.bringBack(Number(select.value));
  };
  draft.changed.on(show);
  show();
}

export function mountShare(root: HTMLElement, draft: Draft): void {
  const menu = find(root, "#share");
  const link = find<HTMLInputElement>(menu, "input");
  link.onfocus = () => link.select();
  mountMenu(find(root, "[data-share]"), menu, async () => {
    link.value = new URL(`#${fragmentOf(draft.work)}`, location.href).href;
    find(menu, "[role=status]").textContent = [
      (await copy(link)) ? "Link copied." : "Copy this link.",
      "It shows this program, and does not run it.",
      link.value.length > LONG_LINK ? "Some apps cut a link this long. A download is safer." : "",
    ].join(" ");
  });
}
